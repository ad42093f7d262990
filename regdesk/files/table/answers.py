"""What surveys export in words: answers on a scale, boxes left unticked, and ranges."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data.cells import Cell, Cells
from regdesk.data.column import Column, Kind
from regdesk.data.phrases import listed, quoted
from regdesk.data.vocabulary import pattern_of, plain, says_no_answer, word_lists
from regdesk.files.imported import Decisions
from regdesk.files.numerals import is_gap
from regdesk.files.table.ranges import in_order_of_size, with_ranges_restored

_MOST_ANSWERS = 30
_MOST_SPELLINGS = 5
_NEIGHBOURS = 3
"""How many columns on each side may be items of the same grid."""


@dataclass(frozen=True)
class _Rating:
    """Where a column's answers stand on a ladder that has every step that any survey uses."""

    ladder: str
    steps: Mapping[str, int]
    points: frozenset[int]
    """The steps that its own scale must have."""
    scored_from: int = 3


def with_answers_understood(columns: Sequence[Column], decisions: Decisions) -> list[Column]:
    free = [column.name not in decisions.requested.kinds for column in columns]
    made = _ticked(_scored(columns, free, decisions), free, decisions)
    made = [with_ranges_restored(column, decisions) for column in made]
    return [in_order_of_size(c) if is_free else c for c, is_free in zip(made, free, strict=True)]


def _scored(columns: Sequence[Column], free: list[bool], decisions: Decisions) -> list[Column]:
    ratings = [_rating_of(c) if is_free else None for c, is_free in zip(columns, free, strict=True)]
    made, scored = list(columns), []
    for place, rating in enumerate(ratings):
        if rating is None:
            continue
        points = _points_of(rating, ratings[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1])
        if len(points) >= rating.scored_from:
            made[place] = _with_scores(columns[place], rating, points)
            scored.append(made[place])
        elif len(points) > 2:
            order = tuple(sorted(rating.steps, key=rating.steps.__getitem__))
            made[place] = replace(columns[place], kind=Kind.ORDINAL, order=order)
    if scored:
        ends = [f"{quoted(label)} is {score:g}" for score, label in scored[0].value_labels.items()]
        example = listed(dict.fromkeys([ends[0], ends[-1]]))
        names = listed((column.name for column in scored), 4)
        decisions.assume(f"answers scored in their order in {names} ({example})", serious=True)
    return made


def _points_of(rating: _Rating, nearby: Iterable[_Rating | None]) -> list[int]:
    """An answer that nobody gave to this item keeps its score, if those beside it show it."""
    alike = (other for other in nearby if other and other.ladder == rating.ladder)
    scales = Counter(other.points for other in alike if other.points >= rating.points)
    return sorted(max(scales, key=lambda points: (scales[points], len(points))))


def _with_scores(column: Column, rating: _Rating, points: list[int]) -> Column:
    scores = {word: points.index(step) + 1.0 for word, step in rating.steps.items()}
    entries: list[Cell] = [None if is_gap(w) else scores.get(w, w) for w in column.cells.words]
    counts = np.bincount(column.cells.codes + 1, minlength=len(entries) + 1)[1:]
    # Of two spellings of an answer, the commoner comes last and so is its label.
    by_use = [word for word in column.cells.words[np.argsort(counts)] if word in scores]
    labels: dict[float | str, str] = dict(sorted({scores[word]: word for word in by_use}.items()))
    cells = Cells.spread(entries, column.cells.codes)
    return replace(column, kind=Kind.ORDINAL, cells=cells, value_labels=labels)


def _rating_of(column: Column) -> _Rating | None:
    words = column.cells.words
    if not column.is_category or column.value_labels or not 0 < len(words) <= _MOST_ANSWERS:
        return None
    given = [word for word in column.categories.names if not is_gap(word)]
    # "Not sure" is the middle of a scale that has no other.
    for excuses in ((), ("excuses",)):
        answers = [word for word in given if not says_no_answer(word, *excuses)]
        for rating in (*_on_ladders(answers), _by_degree(answers)):
            if rating and len(set(rating.steps.values())) == len(set(map(plain, answers))) > 0:
                return rating
    return None


def _spaced(answer: str) -> str:
    return plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", answer))


def _on_ladders(answers: list[str]) -> Iterable[_Rating]:
    for number, ladder in enumerate(word_lists()["ladders"]):
        steps = {}
        for word in answers:
            matches = (re.fullmatch(pattern, _spaced(word)) for pattern in ladder["steps"])
            if (step := next((step for step, found in enumerate(matches) if found), None)) is None:
                break
            steps[word] = step
        else:
            yield _Rating(str(number), steps, frozenset(steps.values()), ladder["scored_from"])


def _by_degree(answers: list[str]) -> _Rating | None:
    """Degrees of one word, as in "very useful"; or of it and its opposite, round a middle."""
    known = word_lists()["ratings"]
    middles = [word for word in answers if pattern_of("ratings", "middles").fullmatch(plain(word))]
    parts = {word: _degree_and_stem(_spaced(word)) for word in answers if word not in middles}
    stems = {stem for _, stem in parts.values()} - {""}
    stem = min(sorted(stems - known["opposites"].keys() or stems), key=len, default="")
    stem = next((word for word in known["two_sided"] if stem.endswith(word)), stem)
    opposites = stems - {stem}
    negated = {prefix + stem for prefix in known["negations"]}
    if not opposites <= negated | {word for word, of in known["opposites"].items() if stem in of}:
        return None
    degrees = {word: degree for word, (degree, _) in parts.items()}
    is_denied = any(plain(word).startswith("not ") for word in parts)
    if not opposites and (is_denied or stem not in known["two_sided"]):
        # The middle lies between "not very" and "slightly".
        steps = {word: 2 * degree for word, degree in degrees.items()} | dict.fromkeys(middles, 5)
        return _Rating("degrees", steps, frozenset(steps.values()))
    if is_denied:
        return None
    steps = {word: degrees[word] * (1 if parts[word][1] == stem else -1) for word in parts}
    steps |= dict.fromkeys(middles, 0)
    points = frozenset(side * step for step in steps.values() for side in (1, -1))
    # Negative, Neutral and Positive are as often three conditions.
    return _Rating(stem, steps, points, scored_from=3 if opposites <= negated else 4)


def _degree_and_stem(answer: str) -> tuple[int, str]:
    """The degree is the longest that the answer starts or ends with."""
    answer = re.sub(r"^not (.+) at all$", r"not at all \1", answer)
    readings = []
    for degree, pattern in enumerate(word_lists()["ratings"]["degrees"]):
        form = rf"(?:{pattern})(?:$| (?P<after>.+))|(?P<before>.+) (?:{pattern})"
        if not pattern:
            readings.append((degree, answer))
        elif found := re.fullmatch(form, answer):
            readings.append((degree, found["after"] or found["before"] or ""))
    return min(readings, key=lambda reading: len(reading[1]))


def _ticked(columns: list[Column], free: list[bool], decisions: Decisions) -> list[Column]:
    """A tick box is saved as one mark or nothing. Nothing is No, not missing."""
    marks = [_only_entry(column) for column in columns]
    made, boxes = list(columns), []
    for place, (column, mark) in enumerate(zip(columns, marks, strict=True)):
        in_a_list = sum(m is not None for m in marks[max(place - 1, 0) : place + 2]) > 1
        if free[place] and mark is not None and _is_a_tick(mark, column, in_a_list):
            cells = Cells.of_numbers((~column.cells.empty).astype(np.float64))
            says_more = isinstance(mark, str) and not _is_a_tick(mark, column, in_a_list=False)
            label = column.label or (column.name_of(mark) if says_more else "")
            made[place] = Column(
                column.id, column.name, Kind.NOMINAL, cells, label, {0: "No", 1: "Yes"}
            )
            boxes.append(column.name)
    if boxes:
        decisions.assume(f"an empty cell is a box not ticked in {listed(boxes, 4)}", serious=True)
    return made


def _only_entry(column: Column) -> Cell:
    """What every filled cell holds, however spelled, in a column that also has empty ones."""
    numbers = column.cells.numbers
    if len(column.cells.words) > _MOST_SPELLINGS or column.kind is Kind.DATE:
        return None
    if any(np.fmin.reduce(part) < np.fmax.reduce(part) for part in (numbers[:50], numbers)):
        return None
    entries, places = column.cells.distinct()
    meanings = {plain(entry) if isinstance(entry, str) else entry for entry in entries}
    # Stars of significance have no plain spelling, and differ.
    is_one = len(entries) == 1 or (len(meanings) == 1 and "" not in meanings)
    return entries[0] if is_one and places.min() < 0 else None


def _is_a_tick(mark: float | str, column: Column, in_a_list: bool) -> bool:
    if isinstance(mark, float):
        is_labelled_group = len(column.value_labels) > 1
        return mark == 1 and not is_labelled_group and not column.missing_codes.numbers
    if is_gap(mark) or says_no_answer(mark):
        return False
    heading = plain(f"{column.name} {column.label}").replace("_", " ")
    is_named = re.search(rf"(?<!\w){re.escape(plain(mark))}(?!\w)", heading)
    is_a_mark = pattern_of("ticks", "marks").fullmatch(plain(mark))
    # One comment among empty cells is no tick.
    return bool(is_named or is_a_mark or (in_a_list and np.count_nonzero(~column.cells.empty) > 1))
