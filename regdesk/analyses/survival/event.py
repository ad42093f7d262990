"""Who had the event and who is censored, in words, and the question if that may be reversed."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from regdesk.data.nouns import row_noun
from regdesk.data.phrases import counted, in_words, listed, quoted
from regdesk.data.prose import in_prose
from regdesk.models.families.follow_up import FollowUp
from regdesk.models.weights import are_survey_weights
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Level, Notice, OpenQuestion
from regdesk.results.wording import Words, joined, say
from regdesk.stats.survival.kaplan_meier import KaplanMeier

EVENT_QUESTION = "event question"
_DEATHS = "Of the {all}, {events} died, leaving {censored} censored."
_EVENTS = (
    "Of the {all}, {events} had the event (coded {value} on {status}), leaving {censored} censored."
)
_COMPETING = (
    "If any of those rules the event out, as another cause of death does, the chances and curves "
    "overstate it. The hazard ratios still hold."
)


def choosing(value: str) -> SetOptions:
    return SetOptions(f"The event is {value}", {"event": value})


def happened(follow_up: FollowUp) -> str:
    """As in "Half had died"."""
    event = follow_up.event
    return "had died" if event.is_death else "had the event"


def is_weighted(follow_up: FollowUp) -> bool:
    frame = follow_up.frame
    return bool(frame.frequency and are_survey_weights(frame.data, frame.frequency))


def event_notice(follow_up: FollowUp, is_chosen: bool) -> Iterator[Notice]:
    event, sets, (events, censored) = follow_up.event, follow_up.sets, _counts(follow_up)
    categories = event.status.categories
    used = np.unique(categories.codes[follow_up.frame.rows[~sets.event]])
    if not (others := [categories.names[code] for code in used]):
        return
    counts = (
        f"The event is {event.name} ({counted(events, 'case')}). Cases with "
        f"{' or '.join(map(quoted, others))} ({censored:,}) are censored: no event while followed."
    )
    if len(others) > 1:
        reported = (
            f"Every other value of {event.status.name} ({listed(others, 5)}) was treated as "
            "censored, so the curves overstate the risk if any of them is a competing event."
        )
        yield Notice("event", joined(counts, _COMPETING), reported=reported, is_fact=True)
    elif not is_chosen and event.is_in_doubt(follow_up.frame.rows, sets.time == sets.time.max()):
        yield OpenQuestion(
            EVENT_QUESTION,
            joined(counts, say("**Is that the right way round?**")),
            actions=(choosing(others[0]), choosing(event.value)),
            reported=f"It is not yet known which value of {event.status.name} is the event.",
            is_fact=True,
        )
    else:
        yield Notice(
            "event", counts, Level.INFO, () if is_chosen else (choosing(others[0]),), is_fact=True
        )


def sample_words(follow_up: FollowUp) -> Words:
    """The median follow-up is Kaplan and Meier's, with censoring as the event (Schemper, 1996)."""
    (events, censored), sets = _counts(follow_up), follow_up.sets
    event = follow_up.event
    counts = say(
        _DEATHS if event.is_death else _EVENTS,
        all=row_noun(follow_up.frame.data).counted(events + censored),
        events=in_words(events),
        censored=in_words(censored),
        value=quoted(event.value) if not event.value.isdigit() else event.value,
        status=in_prose(event.status.name),
    )
    median = KaplanMeier.of(sets.with_events(~sets.event)).median if censored else np.nan
    length = "" if isnan(median) else f"The median follow-up time was {follow_up.length(median)}."
    return joined(counts, length)


def _counts(follow_up: FollowUp) -> tuple[int, int]:
    """The cases with the event and without it. Survey weights do not make more of them."""
    sets = follow_up.sets
    censored, events = np.bincount(sets.event, None if is_weighted(follow_up) else sets.mass, 2)
    return round(events), round(censored)
