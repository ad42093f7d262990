"""An analysis's declared options as switches on the command line, and back again."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from regdesk.analyses import option
from regdesk.analyses.analysis import Analysis, options_of
from regdesk.analyses.option import Method, Term, TermBlock
from regdesk.data.dataset import Dataset
from regdesk.data.notation import read_number
from regdesk.work import Refusal

MOST_POWER = 20


class _InOrder(argparse.Action):
    """Collects several switches into one list, since each applies to the block before it."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, values: Any, switch: str | None = None
    ) -> None:
        steps = getattr(namespace, self.dest) or []
        setattr(namespace, self.dest, [*steps, (self.option_strings[0], values)])


def add_switches(parser: argparse.ArgumentParser, kind: type[Analysis]) -> None:
    for name, declared in options_of(kind).items():
        dest = f"option_{name}"
        if isinstance(declared, option.Blocks):
            _add_block_switches(parser, dest)
            continue
        switch = "--" + (declared.switch or name).removeprefix("--").replace("_", "-")
        meaning = ". ".join(filter(None, [declared.label, declared.tip])).replace("%", "%%")
        parser.add_argument(switch, dest=dest, help=meaning, **_shape(declared))


def analysis_from(start: Analysis, given: argparse.Namespace, data: Dataset) -> Analysis:
    """`start`, changed by the switches that were given."""
    chosen = {}
    for name, declared in options_of(start).items():
        value = getattr(given, f"option_{name}")
        if value is not None:
            chosen[name] = _value(declared, value, getattr(start, name), data)
        elif given.all and isinstance(declared, option.Flag) and declared.in_all:
            chosen[name] = True
    return replace(start, **chosen)


def _shape(declared: option.Option) -> dict[str, Any]:
    shapes: dict[type[option.Option], dict[str, Any]] = {
        option.Variable: {"metavar": "VARIABLE"},
        option.Variables: {"metavar": "VARIABLE", "nargs": "+", "action": "extend"},
        option.Flag: {"action": argparse.BooleanOptionalAction},
        option.RowSet: {"metavar": "ROW", "nargs": "+", "type": int},
        option.Cases: {"metavar": "VARIABLE=VALUE", "nargs": "+", "action": "append"},
        option.Prose: {"metavar": "TEXT"},
    }
    if isinstance(declared, option.Choice):
        return {"choices": list(declared.choices)}
    if isinstance(declared, option.Amount):
        return {"metavar": "NUMBER", "type": float if declared.decimals else int}
    return shapes[type(declared)]


def _add_block_switches(parser: argparse.ArgumentParser, dest: str) -> None:
    def add(switch: str, meaning: str, **shape: Any) -> None:
        parser.add_argument(switch, dest=dest, action=_InOrder, help=meaning, **shape)

    add("--block", "a block of predictors; repeat for more", nargs="+", metavar="VARIABLE")
    add("--method", "for the block that it follows", choices=[method.value for method in Method])
    add("--power", "adds the powers of X from 2 to N, after X", nargs=2, metavar=("X", "N"))
    add("--interaction", "adds their product to the block", nargs="+", metavar="VARIABLE")
    add("--reference", "the category to compare with", nargs=2, metavar=("VARIABLE", "CATEGORY"))


def _value(declared: option.Option, given: Any, default: Any, data: Dataset) -> Any:
    match declared:
        case option.Variable():
            return data.named(given).id
        case option.Variables():
            return tuple(dict.fromkeys(data.named(name).id for name in given))
        case option.Blocks():
            return _blocks(given, data)
        case option.RowSet():
            return tuple(row - 1 for row in given)
        case option.Cases():
            return tuple(tuple(_setting(pair, data) for pair in case) for case in given)
    return given


def _setting(pair: str, data: Dataset) -> tuple[int, float | str]:
    named = (column for column in data.columns if pair.startswith(f"{column.name}="))
    column = max(named, key=lambda c: len(c.name), default=None) or data.named(pair.split("=")[0])
    text = pair[len(column.name) + 1 :]
    value = text if column.is_category else column.read(text)
    if value is None:
        raise Refusal(f"“{text}” is not a value that {column.name} can take.")
    return column.id, value


def _blocks(steps: Sequence[tuple[str, Any]], data: Dataset) -> tuple[TermBlock, ...]:
    blocks: list[TermBlock] = []
    for switch, values in steps:
        if switch == "--block":
            blocks.append(TermBlock(tuple(Term((data.named(name).id,)) for name in values)))
        elif not blocks:
            raise Refusal(f"{switch} must come after the --block that it belongs to.")
        elif switch == "--method":
            blocks[-1] = replace(blocks[-1], method=Method(values))
        elif switch == "--interaction":
            product = Term(tuple(data.named(name).id for name in values))
            blocks[-1] = replace(blocks[-1], terms=(*blocks[-1].terms, product))
        else:
            blocks = _with_term_changed(blocks, switch, values[0], values[1], data)
    return tuple(blocks)


def _with_term_changed(
    blocks: list[TermBlock], switch: str, name: str, setting: str, data: Dataset
) -> list[TermBlock]:
    column = data.named(name)
    if not any(term.columns == (column.id,) for block in blocks for term in block.terms):
        raise Refusal(f"{switch} {name} must come after the --block that holds {name}.")

    def changed(term: Term) -> list[Term]:
        if term.columns != (column.id,):
            return [term]
        if switch == "--power":
            return [Term(term.columns * power) for power in range(1, _degree(setting) + 1)]
        if not column.is_category or setting not in column.categories.names:
            raise Refusal(f"{name} has no category called “{setting}”.")
        return [replace(term, reference=setting)]

    return [replace(b, terms=tuple(new for t in b.terms for new in changed(t))) for b in blocks]


def _degree(text: str) -> int:
    degree = read_number(text)
    if degree is None or degree not in range(1, MOST_POWER + 1):
        raise Refusal(f"--power needs a whole number from 1 to {MOST_POWER}, not “{text}”.")
    return int(degree)
