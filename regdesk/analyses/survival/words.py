"""What a survival analysis says: first in survival and time, and of who counts as the event."""

import re
from collections.abc import Iterator, Mapping
from math import exp, isnan

import numpy as np

from regdesk.analyses.common.evidence import bounded, level_words
from regdesk.analyses.modelling.words.phrasing import estimate, statistic_words, whole_percent
from regdesk.analyses.modelling.words.sizes import increment_of
from regdesk.analyses.survival.groups import Groups
from regdesk.data.phrases import listed
from regdesk.models.families.cox import CoxModel
from regdesk.models.families.follow_up import FollowUp
from regdesk.models.fitted import Fitted
from regdesk.models.variables import ModelVariable
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Level, Notice
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.survival.kaplan_meier import Curve

HAZARD = (
    "The hazard is the rate of the event among those who have not had it yet. A hazard ratio is "
    "not a ratio of times, nor of chances."
)
NOT_SEPARATE = "The limits take the rows as separate cases of equal weight, and are too narrow."

_DEATH = re.compile(r"dead|died|death|deceased")
_NO_EVENT = re.compile(r"\b(cens|alive|living|surviv(ed|or)|no\b|not\b|none|still|ongoing|well)")
_YES = {"1", "yes", "y", "true"}


def medians_words(
    follow_up: FollowUp, variable: ModelVariable, curves: Mapping[str, Curve]
) -> Words:
    """The soonest median against the latest, with no full stop. Empty if one is never reached."""
    medians = {name: curve.median for name, curve in curves.items()}
    if any(map(isnan, medians.values())) or len(set(medians.values())) < 2:
        return ""
    soonest, *_, latest = sorted(medians, key=medians.__getitem__)
    return say(
        "Half had {happened} by {soon} where {name} is {here}, against {late} where it is {there}",
        happened=_happened(follow_up),
        soon=follow_up.when(medians[soonest]),
        late=follow_up.spelled(medians[latest]),
        name=variable.own.name,
        here=soonest,
        there=latest,
    )


def overall_words(follow_up: FollowUp, horizon: float, confidence: float | None) -> Words:
    """Of all the cases: their median or, if that is never reached, their chance by the horizon."""
    curve, level = follow_up.curve, level_words(confidence or 95)
    limits = curve.limits(confidence / 100) if confidence else ()
    fields: dict[str, Words | Number] = {"happened": _happened(follow_up), "level": level}
    if isnan(curve.median):
        template = "By {when}, {share} had {happened}{interval}. The median was not reached."
        share, *ends = (whole_percent(1 - c.at(np.array([horizon]))[0]) for c in (curve, *limits))
        fields |= {"when": follow_up.when(horizon), "share": share}
        interval = (
            say(" ({level} interval {low} to {high})", level=level, low=ends[1], high=ends[0])
            if ends
            else ""
        )
        return say(template, interval=interval, **fields)
    known = [follow_up.spelled(limit.median) for limit in limits if not isnan(limit.median)]
    forms = ("", " ({level} interval {low} or more)", " ({level} interval {low} to {high})")
    interval = say(
        forms[len(known)], level=level, **dict(zip(("low", "high"), known, strict=False))
    )
    fields |= {"when": follow_up.when(curve.median), "interval": interval}
    return say("Half had {happened} by {when}{interval}.", **fields)


def _happened(follow_up: FollowUp) -> str:
    """Names choose only the verb."""
    event = follow_up.event.lower()
    told = follow_up.status.name.lower() if event in _YES else event
    return "died" if _DEATH.fullmatch(told) else f"reached {follow_up.event_name}"


def period_words(fitted: Fitted, variable: ModelVariable) -> Words:
    """Give a variable's two hazard ratios, as a clause. Empty if it has more."""
    own = [i for term, found in fitted.indices.items() if variable in term.variables for i in found]
    predictor = fitted.parameters[own[0]].predictor
    if len(fitted.equations) != 2 or len(own) != 2 or not predictor:
        return ""
    increment = increment_of(predictor.factors[0])
    early, late = (estimate(exp(min(increment.units * fitted.coefficients[i], 700))) for i in own)
    return say(
        "hazard ratio {who} is {early} {period}, and {late} after that",
        who=increment.who,
        early=early,
        period=fitted.equations[0],
        late=late,
    )


def event_notice(follow_up: FollowUp, rows: np.ndarray, is_chosen: bool) -> Iterator[Notice]:
    """Say who was censored, and ask where the event seems to be the wrong way round."""
    categories, sets = follow_up.status.categories, follow_up.sets
    others = [categories.names[code] for code in np.unique(categories.codes[rows[~sets.event]])]
    if not others:
        return
    counts = say(
        "{events} had the event ({event}). The other {censored} ({others}) are censored: they "
        "count only for as long as they were followed.",
        events=Number(round(follow_up.events), Form.COUNT),
        event=follow_up.event_name,
        censored=Number(round(sets.mass[~sets.event].sum()), Form.COUNT),
        others=f"{follow_up.status.name} = {listed(others, 5)}",
    )
    swap = SetOptions(f"The event is {others[0]}", {"event": others[0]})
    if len(others) > 1:
        competing = (
            "If any of those rules the event out, as another cause of death does, the chances and "
            "curves overstate it. The hazard ratios still hold."
        )
        yield Notice("event", joined(counts, competing))
    elif not is_chosen and _seems_reversed(follow_up):
        asked = say("**Is that the right way round?**")
        keep = SetOptions(f"The event is {follow_up.event}", {"event": follow_up.event})
        yield Notice("event question", joined(counts, asked), Level.PROBLEM, (swap, keep))
    else:
        yield Notice("event", counts, Level.INFO, () if is_chosen else (swap,))


def _seems_reversed(follow_up: FollowUp) -> bool:
    """The event is called censored, or it is what all have who are followed to the very end."""
    event, sets = follow_up.event.lower(), follow_up.sets
    told = follow_up.status.name.lower() if event in _YES else event
    at_the_end = sets.event[sets.time == sets.time.max()]
    return bool(_NO_EVENT.search(told.replace("_", " "))) or (
        len(at_the_end) > 4 and at_the_end.all()
    )


def sample_words(follow_up: FollowUp) -> Words:
    total = float(follow_up.sets.mass.sum())
    return say(
        "Of {total} cases, {events} had the event ({event}) and {censored} were censored.",
        total=Number(round(total), Form.COUNT),
        events=Number(round(follow_up.events), Form.COUNT),
        event=follow_up.event_name,
        censored=Number(round(total) - round(follow_up.events), Form.COUNT),
    )


def observed_words(groups: Groups, is_tested: bool) -> Words:
    """For the write-up: each group's median, and the log-rank test."""
    assert groups.variable is not None
    each = (
        f"{'not reached' if isnan(c.median) else groups.follow_up.spelled(c.median)} for {name}"
        for name, c in groups.curves.items()
    )
    return say(
        "By {name}, the Kaplan-Meier median of {time} was {medians}{test}.",
        name=groups.variable.own.name,
        time=groups.follow_up.time.name,
        medians=listed(each),
        test=joined("; log-rank test", statistic_words(groups.log_rank), between="")
        if is_tested
        else "",
    )


def methods(fitted: CoxModel, is_imputed: bool) -> Iterator[Words]:
    follow_up = fitted.follow_up
    if follow_up.strata:
        yield f"The model was stratified by {follow_up.strata.name}."
    if fitted.split:
        yield f"Each predictor had one hazard ratio {fitted.equations[0]} and another after that."
    if np.count_nonzero(follow_up.sets.event) > len(follow_up.sets.events):
        yield f"Ties were handled by {'Efron' if follow_up.sets.efron else 'Breslow'}'s method."
    if is_imputed:
        yield "The imputation used the event and the cumulative hazard in place of the time."
    elif not isnan(fitted.concordance):
        yield say("Harrell's concordance was {c}.", c=bounded(fitted.concordance))
