"""What the names of wide columns say: which measure each holds, and on which occasion."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regdesk.data.vocabulary import month_numbers, pattern_of

Occasion = float | str

_PHASES = "before", "midway", "after", "follow_up"
_JOINERS = " _.-()[]"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_WORD_BREAK = re.compile(r"(?<=[^ _.(-])(?=[ _.(-]|(?i:pre|post)$)|(?<=[a-z])(?=[A-Z])")
_TIME_WORD = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    r"(?i:t|(?:time|wave|visit|session|trial|day|week|month|year|age)s?)$"
)


@dataclass(frozen=True)
class Layout:
    """One way to read the names as a grid of measures by occasions."""

    occasion: str
    """What to call the occasions."""
    cells: tuple[tuple[str, Occasion], ...]
    """The measure and the occasion of each name."""
    is_of_time: bool = False
    """Whether the names themselves say that these are occasions, as Week and pre do."""

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(measure for measure, _ in self.cells))

    @property
    def occasions(self) -> list[Occasion]:
        """Numbers rising, and words as they come."""
        found = list(dict.fromkeys(occasion for _, occasion in self.cells))
        return sorted(found) if isinstance(found[0], float) else found

    @property
    def gaps(self) -> int:
        return len(self.measures) * len(self.occasions) - len(self.cells)

    @property
    def is_grid(self) -> bool:
        """No two names share a cell, and at least one measure was taken on every occasion."""
        measures = [measure for measure, _ in self.cells]
        most = max(map(measures.count, self.measures))
        return len(set(self.cells)) == len(self.cells) and most == len(self.occasions) > 1


def layouts_of(names: Sequence[str]) -> list[Layout]:
    """The likeliest first. Names cannot always tell: Q1_a may be measure Q1 or occasion 1."""
    found = (*_by_numbers(names), *_by_words(names))
    grids = sorted((g for g in found if g.is_grid), key=lambda g: (not g.is_of_time, g.gaps))
    one_measure = Layout("Occasion", tuple(("Value", name) for name in names))
    by_grouping: dict[tuple[int, ...], Layout] = {}
    for layout in (*grids, one_measure):
        measures = [measure for measure, _ in layout.cells]
        by_grouping.setdefault(tuple(map(measures.index, measures)), layout)
    return list(by_grouping.values())


def phase_of(name: str) -> int | None:
    """From 0 for a name with a word such as “pre”, to 3 for a follow-up."""
    words = re.findall(r"[^\W\d_]+", name.lower())
    patterns = enumerate(pattern_of("names", phase) for phase in _PHASES)
    return max((i for i, known in patterns if any(map(known.fullmatch, words))), default=None)


def in_time_order(names: Sequence[str]) -> list[str] | None:
    """Sort names such as Post and Pre, or Week 12, Baseline and Week 4. None if they do not say."""
    phases = [phase_of(name) for name in names]
    if None not in phases and len(set(phases)) == len(names):
        return sorted(names, key=lambda name: phase_of(name) or 0)
    first = [name for name in names if phase_of(name) == 0]
    rest = [name for name in names if name not in first]
    numbered = next(_by_numbers(rest), None) if rest and len(first) < 2 else None
    # The “s” is that of 1 month and 3 months.
    if not numbered or len({measure.rstrip("s") for measure in numbered.measures}) > 1:
        return None
    numbers = dict(zip(rest, (float(number) for _, number in numbered.cells), strict=True))
    return [*first, *sorted(rest, key=numbers.__getitem__)]


def _by_numbers(names: Sequence[str]) -> Iterator[Layout]:
    """With the last number of each name as its occasion, and then with the first."""
    numbers = [list(_NUMBER.finditer(name)) for name in names]
    for which in (-1, 0) if all(numbers) else ():
        yield _numbered([found[which] for found in numbers])


def _numbered(numbers: list[re.Match[str]]) -> Layout:
    starts = [number.string[: number.start()] for number in numbers]
    # A hyphen that every name has after its stem only joins: Week-1, Week-2.
    joins = all(re.search(r"[^\W_]-$", start) for start in starts)
    signs = [-1 if start.endswith(("-", "−")) and not joins else 1 for start in starts]
    stems = [start.strip(_JOINERS + "+−") for start in starts]
    words = [found[0] if (found := _TIME_WORD.search(stem)) else "" for stem in stems]
    unit = words[0] if len({word.casefold() for word in words}) == 1 else ""
    cells = []
    for number, stem, sign in zip(numbers, stems, signs, strict=True):
        parts = stem[: len(stem) - len(unit)], number.string[number.end() :]
        measure = " ".join(part.strip(_JOINERS) for part in parts).strip()
        size = float(number[0].replace(",", "."))
        cells.append((measure or "Value", sign * size if size else 0.0))
    return Layout(unit if len(unit) > 1 else "Time", tuple(cells), bool(unit))


def _by_words(names: Sequence[str]) -> Iterator[Layout]:
    """With each name cut after its first word or before its last, and either part the occasion."""
    bare = [name.strip(_JOINERS) for name in names]
    breaks = [[found.start() for found in _WORD_BREAK.finditer(name)] for name in bare]
    for which in (-1, 0) if all(breaks) else ():
        cuts = [(name, at[which]) for name, at in zip(bare, breaks, strict=True)]
        heads = _spelled_alike([name[:cut] for name, cut in cuts])
        tails = _spelled_alike([name[cut:].strip(_JOINERS) for name, cut in cuts])
        for measures, occasions in ((heads, tails), (tails, heads)):
            cells = tuple(zip(measures, occasions, strict=True))
            yield Layout("Occasion", cells, _are_times(occasions))


def _are_times(words: list[str]) -> bool:
    bare = [re.sub(r"[\W_]", "", word.lower()) for word in words]
    are_months = all(word in month_numbers() for word in bare)
    return are_months or any(map(pattern_of("names", *_PHASES).fullmatch, bare))


def _spelled_alike(words: list[str]) -> list[str]:
    """Pre and pre are one occasion."""
    first: dict[str, str] = {}
    return [first.setdefault(word.casefold(), word) for word in words]
