"""The variables that an export lacks: one for a question split by condition, and one per option."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod

import numpy as np

from regdesk.data.cells import Codes, Mask
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.formula.names import by_id, constant, sources
from regdesk.data.phrases import listed, row_list, shortened
from regdesk.data.questions import is_a_question, pieces_of
from regdesk.data.recipes import Recipe, recoded
from regdesk.data.survey.export import MOST_CONDITIONS, Export, names_conditions
from regdesk.data.survey.naming import Namer, wants_a_name
from regdesk.data.survey.screens import answers_to
from regdesk.data.survey.words import mentions
from regdesk.work import Refusal

_SEPARATORS = (";", ",", ", ")
_MOST_OPTIONS, _MOST_LISTS = 40, 5_000
_LONGEST_OPTION = 28


@dataclass(frozen=True, eq=False)
class Addition:
    title: str
    """What it does, for a tick box."""
    detail: str
    sources: tuple[ColumnId, ...]
    recipes: tuple[Recipe, ...]
    replaces_sources: bool = True
    """Whether the pickers then have no need of them."""

    @property
    def is_of_options(self) -> bool:
        return self.replaces_sources and len(self.sources) == 1


def split_questions(export: Export, rows: Mask) -> Iterator[list[Column]]:
    """Each set of columns that ask the same, of which none of these rows has answered two."""
    sets: dict[tuple[str, bool], list[list[Column]]] = {}
    headings = Counter(_unnumbered(column.heading) for column in export.questions)
    for column in export.questions:
        answered = ~column.missing & rows
        if column.kind is Kind.TEXT or not answered.any():
            continue
        heading = _unnumbered(column.heading)
        asks = heading if headings[heading] > 1 else column.wording.casefold()
        alike = sets.setdefault((asks, column.is_category), [])
        apart = (s for s in alike if all(other.missing[answered].all() for other in s))
        if found := next(apart, None):
            found.append(column)
        else:
            alike.append([column])
    return (columns for alike in sets.values() for columns in alike if len(columns) > 1)


def _unnumbered(heading: str) -> str:
    """Import numbers a heading that is repeated."""
    return re.sub(r" \(\d+\)$", "", heading)


class Merger:
    """Makes one variable of a split question. Questions that split alike share their condition."""

    def __init__(self, export: Export, namer: Namer, rows: Mask) -> None:
        self._namer, self._rows = namer, rows
        few = (c for c in export.questions if c.kind is not Kind.TEXT and _has_few_values(c))
        self._conditions = sorted(few, key=lambda column: not names_conditions(column))

    def merged(self, columns: Sequence[Column]) -> Addition:
        _check_alike(columns, self._rows)
        first, ids = columns[0], tuple(column.id for column in columns)
        name, versions = self._names(columns)
        labels = {entry: text for c in columns for entry, text in c.value_labels.items()}
        order = tuple(dict.fromkeys(category for c in columns for category in c.order))
        formula = f"ONLY({', '.join(map(by_id, ids))})"
        recipes = [Recipe(name, formula, first.kind, labels, order, first.wording)]
        if condition := self._condition_of(columns):
            detail = f"{shortened(condition.heading, 40)} already says which was asked."
        else:
            tests = (
                f'IF(ISMISSING({by_id(id_)}), "", {constant(version)})'
                for id_, version in zip(ids, versions, strict=True)
            )
            recipes.append(Recipe("Condition", f"ONLY({', '.join(tests)})", order=tuple(versions)))
            detail = "Another says which was asked."
        headings = listed((shortened(column.heading, 24) for column in columns), 4)
        return Addition(f"One variable from {headings}", detail, ids, tuple(recipes))

    def note(self, condition: Column) -> None:
        """A condition that has been made for one question may serve the next."""
        self._conditions.append(condition)

    def _names(self, columns: Sequence[Column]) -> tuple[str, list[str]]:
        """Trust_high and Trust_low are Trust, in the conditions high and low."""
        headings = [_unnumbered(column.heading) for column in columns]
        parts = [re.split(r"[_. ]+", heading) for heading in headings]
        shared = [part for part in parts[0] if all(part in other for other in parts)]
        own = ["_".join(part for part in each if part not in shared) for each in parts]
        versions = [f"Version {number}" for number in range(1, len(columns) + 1)]
        if any(wants_a_name(c) or c.former_name for c in columns) or not shared:
            return self._namer.name_for(columns[0]), versions
        if all(own) and len(set(own)) == len(own):
            return "_".join(shared), own
        return f"{'_'.join(shared)} (all)", versions

    def _condition_of(self, columns: Sequence[Column]) -> Column | None:
        """A variable with one category for each of the columns, or a named condition with more."""
        which = np.full(len(self._rows), -1)
        for place, column in enumerate(columns):
            which[~column.missing & self._rows] = place
        for other in self._conditions:
            codes = other.categories.codes[which >= 0]
            pairs = len(np.unique(codes * len(columns) + which[which >= 0]))
            is_enough = pairs == len(columns) or names_conditions(other)
            if codes.min() >= 0 and pairs == len(np.unique(codes)) and is_enough:
                return other
        return None


def _has_few_values(column: Column) -> bool:
    first: Codes = column.cells.head(2000).distinct()[1]
    return bool(first.max(initial=0) < MOST_CONDITIONS)


def _check_alike(columns: Sequence[Column], rows: Mask) -> None:
    answers = np.sum([~column.missing & rows for column in columns], axis=0)
    if len(columns) < 2 or not answers.any():
        raise Refusal("First select the question's columns, one for each condition.")
    if len(twice := np.flatnonzero(answers > 1)):
        raise Refusal(
            f"Each person must have answered only one of these, and there are several answers in "
            f"{row_list(twice, 4)}. For repeated measures, use Data ▸ Stack columns."
        )
    labels = {pair for column in columns for pair in column.value_labels.items()}
    if len(dict(labels)) < len(labels) or len({column.is_category for column in columns}) > 1:
        raise Refusal("These have different kinds of answer. Give them one type and scores first.")


def factors_of(condition: Column) -> Addition | None:
    """Shop_None, Shop_Warranty, Maker_None and Maker_Warranty cross two factors."""
    cells = {
        name: re.split(r"[\s_/-]+", name) for name in condition.categories.names if "|" not in name
    }
    if len({len(parts) for parts in cells.values()}) != 1:
        return None
    levels = [list(dict.fromkeys(place)) for place in zip(*cells.values(), strict=True)]
    varying = {place: own for place, own in enumerate(levels) if len(own) > 1}
    if len(varying) < 2 or prod(map(len, varying.values())) != len(cells):
        return None
    recipes: list[Recipe] = []
    for place, own in varying.items():
        name, shown = _factor_named(own, len(recipes) + 1)
        formula = recoded(condition, {c: shown[p[place]] for c, p in cells.items()}, "").formula
        recipes.append(Recipe(name, formula, Kind.NOMINAL))
    title = f"A variable for each factor of {condition.heading}"
    detail = " × ".join(" / ".join(own) for own in varying.values())
    return Addition(title, detail, (condition.id,), tuple(recipes), replaces_sources=False)


def _factor_named(levels: list[str], number: int) -> tuple[str, dict[str, str]]:
    """A name, and what each level is called under it. None and Warranty are Warranty: No, Yes."""
    present = [level for level in levels if not mentions(level, "absent")]
    if len(levels) == 2 and len(present) == 1:
        return present[0], {level: "Yes" if level in present else "No" for level in levels}
    name = " or ".join(levels) if len(levels) == 2 else f"Factor {number}"
    return name, {level: level for level in levels}


def options_of(column: Column, name: str, is_told: bool = False) -> Addition | None:
    """A variable for each option, if the column's answers are lists of ticked options.

    Where the question or the user tells that they are, less evidence will do.
    """
    if not (column.is_category and 2 < len(column.cells.words) <= _MOST_LISTS):
        return None
    if mentions(column.statement, "write_in") and not is_told:
        return None
    if not (found := _ticked_in(column, _SEPARATORS, is_told)):
        return None
    separator, options = found
    # Whoever gave only “N/A” is missing, so its variable would count few of those who gave it.
    options = [option for option in options if option not in column.missing_codes.words]
    recipes = (
        Recipe(
            f"{name}: {shortened(option, _LONGEST_OPTION)}",
            f"TICKED({by_id(column.id)}, {constant(option)}, {constant(separator)})",
            Kind.NOMINAL,
            {0: "No", 1: "Yes"},
            label=f"{column.wording} [{option}]",
        )
        for option in options
    )
    known_as = name if is_a_question(column.heading) else column.heading
    title = f"A variable for each option of {shortened(known_as, 28)}"
    detail = " · ".join(shortened(option, 40) for option in options)
    return Addition(title, detail, (column.id,), tuple(recipes))


def split_into_options(columns: Iterable[Column]) -> set[ColumnId]:
    """The tick-all questions that have variables for their options among these."""
    options = (column for column in columns if column.formula.upper().startswith("TICKED("))
    return {source for option in options for source in sources(option.formula)}


def is_tick_all(column: Column) -> bool:
    """Whether its answers list the options that were ticked, split into variables yet or not."""
    words = column.cells.words
    separators = [s for s in _SEPARATORS if any(s in word for word in words[:200])]
    return bool(separators) and len(words) <= _MOST_LISTS and bool(_ticked_in(column, separators))


def _ticked_in(
    column: Column, separators: Sequence[str], is_told: bool = False
) -> tuple[str, list[str]] | None:
    """Return the first separator that makes lists of the answers, with the options in them."""
    answers = Counter({column.spelled(entry): n for entry, n in answers_to(column).items()})
    is_asked = is_told or mentions(column.wording, "tick_all")
    for separator in separators:
        if options := _options(answers, separator, is_asked):
            return separator, options
    return None


def _options(answers: Counter[str], separator: str, is_asked: bool) -> list[str]:
    """The commonest first. Empty if these are not such lists."""
    lists = _rejoined({answer: pieces_of(answer, separator) for answer in answers}, separator)
    company = Counter(option for options in lists.values() for option in set(options))
    ticks = Counter[str]()
    for answer, options in lists.items():
        ticks.update(dict.fromkeys(options, answers[answer]))
    recurring = [option for option, times in company.items() if times > 1]
    is_alone = any(len(options) == 1 and options[0] in recurring for options in lists.values())
    covered = sum(ticks[option] for option in recurring) / max(ticks.total(), 1)
    if len(recurring) < 2 or not (covered > 0.3 if is_asked else covered > 0.7 and is_alone):
        return []
    # Many answers that are each given once were typed beside “Other”.
    least = 1 if sum(count == 1 for count in ticks.values()) <= 3 else 2
    kept = [option for option, count in ticks.most_common() if count >= least]
    return kept if len(kept) <= _MOST_OPTIONS else []


def _rejoined(lists: dict[str, list[str]], separator: str) -> dict[str, list[str]]:
    """Pieces that never come apart are one option with the separator in it."""
    uses = Counter(piece for pieces in lists.values() for piece in pieces)
    pairs = Counter(pair for pieces in lists.values() for pair in pairwise(pieces))
    joined: dict[str, list[str]] = {}
    for answer, pieces in lists.items():
        options = joined[answer] = pieces[:1]
        for first, second in pairwise(pieces):
            if separator == ", " and pairs[first, second] == uses[first] == uses[second]:
                options[-1] += separator + second
            else:
                options.append(second)
    return joined
