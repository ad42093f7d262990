"""What the names of columns and levels suggest. It chooses words and offers, and never a figure."""

import re
from collections.abc import Sequence

from regdesk.data.occasions import layouts_of
from regdesk.data.vocabulary import pattern_of


def are_occasions(names: Sequence[str]) -> bool:
    """Whether they read as one measure at several times, as Pre and Post or Week1 and Week2 do."""
    layout = layouts_of(names)[0]
    if len(layout.measures) > 1:
        return False
    phases = pattern_of("names", "phases")
    in_phases = [any(map(phases.fullmatch, re.findall(r"[^\W\d_]+", n.lower()))) for n in names]
    # One pretest beside other outcomes makes no series, but one among its own later scores does.
    has_stem = layout.measures != ["Value"]
    return layout.is_of_time or sum(in_phases) >= (1 if has_stem else 2)


def is_time(name: str, levels: Sequence[str]) -> bool:
    return are_occasions(levels) or are_occasions([f"{name} 1", f"{name} 2"])


def measure_name(names: Sequence[str]) -> str:
    """What repeated columns hold, as Stress_pre and Stress_post hold Stress."""
    first, *others = layouts_of(names)[0].measures
    return "Score" if others or first == "Value" or len(first) < 2 else first


def occasion_names(names: Sequence[str]) -> tuple[str, ...]:
    """Return the names without the measure that they share, or nothing if they share none."""
    stem = re.escape(measure_name(names))
    short = tuple(re.sub(stem, "", name, count=1).strip(" _.-:()[]") for name in names)
    return short if all(short) and len({*short, *names}) == 2 * len(names) else ()


def level_name(factor: str, level: str) -> str:
    """A bare “2” or “Yes” says nothing without its variable."""
    is_bare = len(level) < 2 or level.casefold() in ("yes", "no", "true", "false")
    return f"{factor} = {level}" if is_bare or not any(map(str.isalpha, level)) else level
