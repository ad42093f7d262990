"""A formula is typed with names and kept with ids, as in [#3], so that a rename breaks nothing."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache

from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.formula import syntax
from regdesk.data.formula.syntax import (
    Call,
    Chain,
    Extent,
    FormulaError,
    Literal,
    Node,
    Reference,
    Stretch,
)
from regdesk.data.notation import number_text

_ID = re.compile(r"#([0-9]{1,9})")


def by_id(column: ColumnId) -> str:
    return f"[#{column}]"


def by_name(name: str) -> str:
    if syntax.BARE_NAME.fullmatch(name) and name.upper() not in syntax.KEYWORDS:
        return name
    return "[" + name.replace("]", "]]") + "]"


def constant(entry: float | str) -> str:
    return '"' + entry.replace('"', '""') + '"' if isinstance(entry, str) else number_text(entry)


def find(reference: Reference, data: Dataset, typed: bool = False) -> Column:
    """The column meant. In what a user has `typed`, [#3] is a name like any other."""
    if not typed and (found := _ID.fullmatch(reference.name)) and int(found[1]) in data:
        return data[int(found[1])]
    alike = [c for c in data.columns if c.name.casefold() == reference.name.casefold()]
    exact = [column for column in alike if column.name == reference.name]
    if exact or len(alike) == 1:
        return (exact or alike)[0]
    names = {column.name.casefold().partition(" ")[0]: column.name for column in data.columns}
    names |= {column.name.casefold(): column.name for column in data.columns}
    longer = [name for name in names if name.startswith(reference.name.casefold())]
    close = longer or get_close_matches(reference.name.casefold(), names, 1)
    hint = f"Did you mean {by_name(names[close[0]])}?" if close else 'Put text in "quotes".'
    raise reference.fault(f"There is no variable called “{reference.name}”. {hint}")


def find_all(node: Reference | Stretch, data: Dataset, typed: bool = False) -> list[Column]:
    if isinstance(node, Reference):
        return [find(node, data, typed)]
    low, high = sorted(data.columns.index(find(e, data, typed)) for e in (node.first, node.last))
    return list(data.columns[low : high + 1])


def unbracketed(formula: str, fault: FormulaError, data: Dataset) -> FormulaError | None:
    """A better account of a fault that lies in a name which needs its brackets."""
    bare = syntax.unquoted(formula)
    for name in sorted((column.name for column in data.columns), key=len, reverse=True):
        start = bare.find(name, max(fault.start - len(name) + 1, 0), fault.start + len(name))
        if start >= 0 and by_name(name) != name:
            message = f"Write {by_name(name)}: a name with spaces or signs needs square brackets."
            return FormulaError(message, start, start + len(name))
    return None


def stored(formula: str, data: Dataset, typed: bool = False) -> str:
    """The formula as it is kept: ids for names, and Q1:Q5 written out."""
    comma = "; " if syntax.uses_semicolons(formula) else ", "

    def ids(node: Reference | Stretch) -> str:
        return comma.join(by_id(column.id) for column in find_all(node, data, typed))

    kept = _rewritten(formula, _variables(formula, ids)).strip().lstrip("=").strip()
    syntax.parse(kept)  # Writing out a range may have made it too long.
    return kept


def shown(formula: str, data: Dataset) -> str:
    """A kept formula in the columns' present names."""
    return _rewritten(formula, _variables(formula, lambda n: by_name(find_all(n, data)[0].name)))


@lru_cache(maxsize=4096)
def sources(formula: str) -> frozenset[ColumnId]:
    """The columns that a kept formula reads."""
    nodes = syntax.walk(syntax.parse(formula)) if formula else ()
    found = (_ID.fullmatch(node.name) for node in nodes if isinstance(node, Reference))
    return frozenset(int(match[1]) for match in found if match)


def with_sources(data: Dataset, columns: Iterable[ColumnId]) -> list[Column]:
    """Return these columns, and then all that they are computed from, directly or not."""
    wanted = [column for column in dict.fromkeys(columns) if column in data]
    seen = set(wanted)
    for column in wanted:
        new = sorted(source for source in sources(data[column].formula) - seen if source in data)
        wanted += new
        seen.update(new)
    return [data[column] for column in wanted]


def is_computed_from(column: Column, source: ColumnId, data: Dataset) -> bool:
    return any(each.id == source for each in with_sources(data, sources(column.formula)))


def compared_with(
    formula: str, column: ColumnId, signs: Sequence[str] = syntax.COMPARISONS
) -> list[Literal]:
    """The constants that a kept formula takes for entries of this column."""
    nodes = syntax.walk(syntax.parse(formula))
    return [each for node in nodes for each in _compared(node, column, signs)]


def _compared(node: Node, column: ColumnId, signs: Sequence[str]) -> list[Literal]:
    def is_it(part: Node) -> bool:
        return isinstance(part, Reference) and part.name == f"#{column}"

    others: Sequence[Node] = ()
    match node:
        case Chain(signs=(sign,), operands=sides) if sign in signs:
            others = sides if any(map(is_it, sides)) else ()
        case Call(name="ONEOF" | "ANY", arguments=(first, *rest)) if is_it(first):
            others = rest
        case Call(name="RECODE", arguments=(first, *pairs)) if is_it(first):
            others = pairs[::2]
    return [other for other in others if isinstance(other, Literal) and other.value != ""]


def with_categories_renamed(formula: str, column: ColumnId, new: Mapping[str, str]) -> str:
    folded = {old.casefold(): name for old, name in new.items()}
    changes = (
        (literal, constant(name))
        for literal in compared_with(formula, column)
        if isinstance(literal.value, str)
        and (name := new.get(literal.value) or folded.get(literal.value.casefold()))
    )
    return _rewritten(formula, changes)


def _variables(
    formula: str, spell: Callable[[Reference | Stretch], str]
) -> list[tuple[Extent, str]]:
    nodes = syntax.walk(syntax.parse(formula))
    return [(node, spell(node)) for node in nodes if isinstance(node, Reference | Stretch)]


def _rewritten(formula: str, changes: Iterable[tuple[Extent, str]]) -> str:
    pieces, place = [], 0
    for span, text in sorted(changes, key=lambda change: change[0].start):
        before = formula[place : span.start]
        # “NOT[#3]” must not become “NOTAge”.
        gap_before = " " if before[-1:].isalnum() else ""
        gap_after = " " if formula[span.end : span.end + 1].isalnum() else ""
        pieces += [before, gap_before, text, gap_after]
        place = span.end
    return "".join([*pieces, formula[place:]])
