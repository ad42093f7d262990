"""Which columns of a file share a stock ladder, and which ladder that is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from regdesk.data.column import Column, Kind
from regdesk.data.ladders.scoring import answer_counts, real_answers, scored
from regdesk.data.ladders.stock import Answers, Ladder, is_a_middle, ladders_for, spelling
from regdesk.data.vocabulary import says_no_answer

_FEWEST_ANSWERS = 3
_MISSED_BY_CHANCE = 5
"""A step that nobody chose was not on offer, if more than this many should have chosen it."""
_SURELY_NOT_OFFERED = 20
"""It takes this many to part columns from the ladder that the rest of the file uses."""


@dataclass(frozen=True, eq=False)
class Item:
    """A column of answers."""

    place: int
    counts: Mapping[str, int]
    """By their `spelling`."""

    @cached_property
    def answers(self) -> Answers:
        return frozenset(self.counts)


@dataclass(frozen=True, eq=False)
class Match:
    """Items on one ladder."""

    ladder: Ladder
    items: list[Item]

    @cached_property
    def steps(self) -> dict[str, int]:
        return self.ladder.steps(_answers(self.items)) or {}

    def scores(self, written: Counter[str]) -> dict[str, float]:
        """For the answers as written, commonest first, and then for steps that nobody chose."""
        steps = self.steps
        given = {a: steps[spelling(a)] for a, _ in written.most_common() if spelling(a) in steps}
        names = enumerate(self.ladder.names)
        others = {name: step for step, name in names if step not in steps.values()}
        return {answer: step + 1.0 for answer, step in (others | given).items()}


def on_stock_ladders(columns: Sequence[Column], free: Sequence[bool]) -> list[Column]:
    """With the answers scored, or put in order, in those of the `free` columns that are on one."""
    counts = {p: real_answers(c) for p, c in enumerate(columns) if free[p] and not c.value_labels}
    made = list(columns)
    for match in _matches([Item(place, own) for place, own in counts.items() if own]):
        places = [item.place for item in match.items]
        scores = match.scores(sum((answer_counts(columns[p]) for p in places), Counter()))
        for place in places:
            if match.ladder.is_scored:
                made[place] = scored(columns[place], scores)
            else:
                order = sorted(
                    scores.keys() & answer_counts(columns[place]), key=scores.__getitem__
                )
                made[place] = replace(columns[place], kind=Kind.ORDINAL, order=tuple(order))
    return made


def _matches(items: Sequence[Item]) -> list[Match]:
    """`items` are in the file's order. Any that is in doubt is left out."""
    items = _without_excuses(items)
    unknown = [item for item in items if not ladders_for(item.answers)]
    families = _families([item for item in items if ladders_for(item.answers)])
    grids = (g for f in families if not _is_part_of_another(f, unknown) for g in _parted(f))
    return _with_doubts_settled(list(filter(_is_known_whole, grids)))


def _without_excuses(items: Sequence[Item]) -> list[Item]:
    """“Not sure” is the middle of a ladder that has room for it, unless it is met beside one."""

    def without(item: Item) -> Item:
        counts = item.counts.items()
        return Item(item.place, {a: n for a, n in counts if not says_no_answer(a, "excuses")})

    pairs = [(item, without(item)) for item in items]
    excused = [item for item, bare in pairs if item.answers != bare.answers]
    is_extra = any(is_a_middle(answer) for item in excused for answer in item.answers)
    return [bare if is_extra or not ladders_for(item.answers) else item for item, bare in pairs]


def _families(items: list[Item]) -> Iterator[list[Item]]:
    """The item with most answers gathers all that one of its ladders can hold; and so on."""
    while items:
        first = max(items, key=lambda item: len(item.answers))
        ladders = ladders_for(first.answers)
        tried = [ladder for ladder in ladders if ladder.is_scored] or ladders
        family = max((_held_with(first, items, each) for each in tried), key=len)
        yield [item for item in items if item in family]
        items = [item for item in items if item not in family]


def _held_with(first: Item, items: list[Item], ladder: Ladder) -> set[Item]:
    held, answers = {first}, first.answers
    for item in items:
        if item.answers <= answers or ladder.steps(answers | item.answers):
            held.add(item)
            answers |= item.answers
    return held


def _parted(items: list[Item]) -> list[Match]:
    """A grid of five steps is parted from one of seven, where it plainly lacks the other two."""
    whole = _best_match(items)
    own = dict.fromkeys(_best_match([item]).ladder for item in items)
    for ladder in sorted(own, key=lambda ladder: -len(ladder.names)):
        runs = (run for run in _runs(items, ladder) if _lacks_steps(run, whole.ladder))
        apart = [item for run in runs for item in run]
        if 0 < len(apart) < len(items):
            return _parted(apart) + _parted([item for item in items if item not in apart])
    return [whole]


def _runs(items: list[Item], ladder: Ladder) -> Iterator[list[Item]]:
    """Of neighbouring columns that the ladder holds."""
    held = (item for item in items if ladder.steps(item.answers))
    for _, run in groupby(enumerate(held), lambda pair: pair[1].place - pair[0]):
        yield [item for _, item in run]


def _lacks_steps(run: list[Item], ladder: Ladder) -> bool:
    # One item in which nobody chose Neutral is no new ladder.
    holes = _holes(run, ladder)
    return len(holes) * len(run) > 1 and sum(holes) >= _SURELY_NOT_OFFERED


def _holes(items: list[Item], ladder: Ladder) -> list[int]:
    """For each inner step that nobody chose, the count of the rarer answer next to it."""
    steps = ladder.steps(_answers(items)) or {}
    counts: Counter[int] = Counter()
    for item in items:
        for answer, count in item.counts.items():
            counts[steps[answer]] += count
    return [
        min(counts[lower], counts[upper])
        for lower, upper in pairwise(sorted(counts))
        for _ in range(lower + 1, upper)
    ]


def _best_match(items: list[Item]) -> Match:
    """Choose a ladder whose every step was used, or else the usual one with the fewest holes."""

    def misfit(match: Match) -> tuple[bool, bool, int]:
        ladder, shown = match.ladder, len(set(match.steps.values()))
        # Mild, Moderate and Severe are more often three groups than part of a longer ladder.
        is_whole = shown == len(ladder.names) or (shown == _FEWEST_ANSWERS and not ladder.is_scored)
        return not _is_known_whole(match), not is_whole, len(_holes(items, ladder))

    return min((Match(ladder, items) for ladder in ladders_for(_answers(items))), key=misfit)


def _is_known_whole(match: Match) -> bool:
    """Whether the answers show enough of the ladder, and nothing against it."""
    shown, ladder = len(set(match.steps.values())), match.ladder
    if shown < _FEWEST_ANSWERS or not ladder.is_scored:
        return shown >= _FEWEST_ANSWERS
    holes = _holes(match.items, ladder)
    return 2 * shown > len(ladder.names) and sum(holes) <= _MISSED_BY_CHANCE


def _is_part_of_another(family: list[Item], unknown: list[Item]) -> bool:
    """Whether these are a few items of an unknown ladder, in which nobody chose its odd words."""
    answers = _answers(family)
    rivals = [item for item in unknown if 2 * len(item.answers & answers) > len(item.answers)]
    return len(rivals) > len(family) and answers <= _answers(rivals)


def _with_doubts_settled(grids: list[Match]) -> list[Match]:
    """An item that fits two of the file's ladders follows its neighbours, if they agree."""
    at = {item.place: grid for grid in grids for item in grid.items}
    doubtful = {i.place: i for grid in grids for i in grid.items if _fits_another(i, grid, grids)}

    def neighbour(place: int, way: int) -> Match | None:
        while place in doubtful:
            place += way
        return at.get(place)

    members = {grid: [i for i in grid.items if i.place not in doubtful] for grid in grids}
    for place, item in doubtful.items():
        beside = filter(None, (neighbour(place, way) for way in (-1, 1)))
        homes = {grid for grid in beside if grid.ladder.steps(_answers([item, *members[grid]]))}
        if len(homes) == 1:
            members[homes.pop()].append(item)
    return [Match(grid.ladder, items) for grid, items in members.items() if items]


def _fits_another(item: Item, own: Match, grids: list[Match]) -> bool:
    """A longer ladder that holds its whole grid counts only if it leaves no more holes."""
    steps = own.ladder.steps(item.answers)
    others = (g.ladder for g in grids if g.ladder.steps(item.answers) not in (None, steps))
    return any(
        not other.steps(own.steps) or len(_holes([item], other)) <= len(_holes([item], own.ladder))
        for other in others
    )


def _answers(items: Iterable[Item]) -> Answers:
    return frozenset().union(*(item.answers for item in items))
