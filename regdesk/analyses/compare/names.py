"""What the names of columns and levels suggest. It chooses words, offers and defaults."""

import re
from collections.abc import Sequence

from regdesk.data.occasions import in_time_order, layouts_of, phase_of
from regdesk.data.prose import GroupWords
from regdesk.data.vocabulary import name_is

_MEASURE_AT = re.compile(r"(.+?) (?:(?:at|in|on) |(?=before|after))(.+)")


def are_occasions(names: Sequence[str]) -> bool:
    """Whether they read as one measure at several times, as Pre and Post or Week1 and Week2 do."""
    layout = layouts_of(names)[0]
    if len(layout.measures) > 1:
        return False
    in_phases = [phase_of(name) is not None for name in names]
    # One pretest beside other outcomes makes no series, but one among its own later scores does.
    has_stem = layout.measures != ["Value"]
    return layout.is_of_time or sum(in_phases) >= (1 if has_stem else 2)


def is_time(name: str, levels: Sequence[str]) -> bool:
    """Whether they are occasions from first to last, so that an outcome can rise or fall."""
    if in_time_order(levels) not in (None, list(levels)):
        return False
    return are_occasions(levels) or names_occasions(name)


def names_occasions(name: str) -> bool:
    """Whether a variable is named as Week, Visit and Time are."""
    return are_occasions([f"{name} 1", f"{name} 2"])


def likely_control(levels: Sequence[str]) -> int:
    """Return the level that is named as a control is, or else the first."""
    return next((i for i, level in enumerate(levels) if name_is(level, "controls")), 0)


def measure_name(names: Sequence[str]) -> str:
    """What repeated columns hold, as Stress_pre and Stress_post hold Stress."""
    if parts := _at_occasions(names):
        return parts[0][0]
    first, *others = layouts_of(names)[0].measures
    return "Score" if others or first == "Value" or len(first) < 2 else first


def occasion_names(names: Sequence[str]) -> tuple[str, ...]:
    """Return the names without the measure that they share, or nothing if they share none."""
    if parts := _at_occasions(names):
        return tuple(occasion for _, occasion in parts)
    stem = re.escape(measure_name(names))
    short = tuple(re.sub(stem, "", name, count=1).strip(" _.-:()[]") for name in names)
    return short if all(short) and len({*short, *names}) == 2 * len(names) else ()


def _at_occasions(names: Sequence[str]) -> list[tuple[str, str]]:
    """Split names such as “Pain score at week 2”, if all of them are of one measure."""
    parts = [(found[1], found[2]) for name in names if (found := _MEASURE_AT.fullmatch(name))]
    measures, occasions = ({part[side] for part in parts} for side in (0, 1))
    # “Trust in doctors” and “Trust in nurses” need their little word.
    is_timed = len(occasions) == len(names) and in_time_order([part[1] for part in parts])
    return parts if is_timed and len(measures) == 1 else []


def as_noun(phrase: str) -> str:
    """From “in the CBT group” to “the CBT group”, to follow a word such as “between”."""
    return re.sub(r"^outside ", "those outside ", re.sub(r"^(in|for|at|among) ", "", phrase))


def level_name(words: GroupWords, level: str) -> str:
    """For a list of groups whose variable has been named: “CBT”, but “Diet 2”."""
    if not words.says_name:
        return level
    return as_noun(words.again(level) if words.levels[2:] else words.among(level))
