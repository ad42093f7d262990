"""Reads the text of a formula into a tree, or says where it goes wrong."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from regdesk.work import Refusal

MOST_CHARACTERS = 100_000
MOST_DEPTH = 64
BARE_NAME = re.compile(r"[^\W\d][\w.]*")
KEYWORDS = frozenset({"AND", "OR", "NOT", "TRUE", "FALSE"})
COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")

# From the loosest binding to the tightest.
_LEVELS = (("OR",), ("AND",), COMPARISONS, ("&",), ("+", "-"), ("*", "/"), ("^",))
_LEVEL_OF = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_SYNONYMS = {"==": "=", "!=": "<>", "≠": "<>", "≤": "<=", "≥": ">=", "**": "^"}
_SYNONYMS |= {"×": "*", "÷": "/", "−": "-", ";": ","}
# The lookaheads keep half of a doubled mark from being taken for the closing one.
_TEXT = r'"(?:[^"]|"")*"(?!")|“[^”]*”' + r"|'[^']*'"
_BRACKETED = r"\[(?:[^\]]|\]\])*\](?!\])"
_TOKEN = rf"""
    (?P<space>\s+)
  | (?P<number>(?:[0-9]+MARK[0-9]+|[0-9]+\.?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
  | (?P<text>{_TEXT})
  | (?P<bracketed>{_BRACKETED})
  | (?P<name>{BARE_NAME.pattern})
  | (?P<sign><>|<=|>=|==|!=|\*\*|[-+*/^&=<>(),;:%≠≤≥×÷−])
"""


class FormulaError(Refusal):
    """A fault in the characters from `start` up to `end`."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.start, self.end = start, end


@dataclass(frozen=True)
class Extent:
    start: int
    end: int

    def fault(self, message: str) -> FormulaError:
        return FormulaError(message, self.start, self.end)


@dataclass(frozen=True)
class Literal(Extent):
    value: float | str | bool


@dataclass(frozen=True)
class Reference(Extent):
    name: str


@dataclass(frozen=True)
class Stretch(Extent):
    """Q1:Q5, the variables from one to the other."""

    first: Reference
    last: Reference


@dataclass(frozen=True)
class Call(Extent):
    """A function, whose span is that of its name."""

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Chain(Extent):
    """A + B - C. Flat, so that a sum of a thousand items is no deeper than a sum of two."""

    operands: tuple["Node", ...]
    signs: tuple[str, ...]


Node = Literal | Reference | Stretch | Call | Chain


@dataclass(frozen=True)
class _Token(Extent):
    kind: str
    text: str


@lru_cache(maxsize=4096)
def parse(formula: str) -> Node:
    if len(formula) > MOST_CHARACTERS:
        raise FormulaError(f"A formula can have at most {MOST_CHARACTERS:,} characters.", 0, 0)
    return _Parser(formula).whole()


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call | Chain):
        for child in node.arguments if isinstance(node, Call) else node.operands:
            yield from walk(child)


def unquoted(formula: str) -> str:
    """With spaces in place of its texts and bracketed names."""
    return re.sub(f"{_TEXT}|{_BRACKETED}", lambda quoted: " " * len(quoted[0]), formula)


def uses_semicolons(formula: str) -> bool:
    """Where Excel parts arguments with semicolons, it writes decimals with a comma."""
    return ";" in unquoted(formula)


def _tokens(formula: str) -> Iterator[_Token]:
    mark = "[.,]" if uses_semicolons(formula) else r"\."
    pattern = re.compile(_TOKEN.replace("MARK", mark), re.VERBOSE)
    place = 0
    while place < len(formula):
        found = pattern.match(formula, place)
        if not found:
            raise _stray(formula, place)
        kind, text = str(found.lastgroup), found[0]
        if kind == "name" and text.upper() in KEYWORDS:
            kind, text = "sign", text.upper()
        if kind != "space":
            yield _Token(*found.span(), kind, _SYNONYMS.get(text, text))
        place = found.end()
    yield _Token(place, place, "end", "")


def _stray(formula: str, place: int) -> FormulaError:
    character = formula[place]
    if character in "\"“'":
        return FormulaError("This text has no closing quotation mark.", place, len(formula))
    if character == "[":
        return FormulaError("This name has no closing ].", place, len(formula))
    message = (
        f"“{character}” has no meaning in a formula. "
        "If it is part of a name, put the name in [square brackets]."
    )
    return FormulaError(message, place, place + 1)


class _Parser:
    def __init__(self, formula: str) -> None:
        self._rest = list(_tokens(formula))[::-1]
        self._depth = 0

    def whole(self) -> Node:
        self._take("=")
        if self._next.kind == "end":
            raise self._next.fault("The formula is empty.")
        node = self._expression()
        if self._next.kind != "end":
            raise self._unexpected()
        return node

    @property
    def _next(self) -> _Token:
        return self._rest[-1]

    @property
    def _sign(self) -> str:
        return self._next.text if self._next.kind == "sign" else ""

    def _take(self, *signs: str) -> _Token | None:
        return self._rest.pop() if self._sign in signs else None

    def _expression(self, loosest: int = 0) -> Node:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise self._next.fault("The formula is nested too deeply. Compute it in two steps.")
        node = self._operand()
        while (level := _LEVEL_OF.get(self._sign, -1)) >= loosest:
            operands, signs = [node], list[str]()
            while sign := self._take(*_LEVELS[level]):
                if signs and sign.text in COMPARISONS:
                    raise sign.fault("Make one comparison at a time, as in 1 < X AND X < 5.")
                signs.append(sign.text)
                operands.append(self._expression(level + 1))
            node = Chain(node.start, operands[-1].end, tuple(operands), tuple(signs))
        self._depth -= 1
        return node

    def _operand(self) -> Node:
        if word := self._take("NOT"):
            as_function = self._sign == "(" and self._next.start == word.end
            negated = self._group() if as_function else self._expression(_LEVEL_OF["="])
            return Call(word.start, word.end, "NOT", (negated,))
        if sign := self._take("-", "+"):
            return self._signed(sign)
        node = self._atom()
        if percent := self._take("%"):
            hundred = Literal(percent.start, percent.end, 100.0)
            return Chain(node.start, percent.end, (node, hundred), ("/",))
        return node

    def _signed(self, sign: _Token) -> Node:
        node = self._expression(len(_LEVELS))
        if sign.text == "+":
            return node
        if self._sign == "^":
            message = "Excel and textbooks read this differently. Write -(X^2) or (-X)^2."
            raise FormulaError(message, sign.start, self._next.end)
        if isinstance(node, Literal) and isinstance(node.value, float):
            return Literal(sign.start, node.end, -node.value)
        return Chain(sign.start, node.end, (Literal(sign.start, sign.end, 0.0), node), ("-",))

    def _atom(self) -> Node:
        if self._sign == "(":
            return self._group()
        if word := self._take("AND", "OR"):
            if self._sign != "(":
                raise word.fault(f"{word.text} needs a condition on each side.")
            return self._call(word)
        if word := self._take("TRUE", "FALSE"):
            return Literal(word.start, word.end, word.text == "TRUE")
        if self._next.kind in ("sign", "end"):
            raise self._next.fault("A number, a variable or a function is needed here.")
        token = self._rest.pop()
        if token.kind in ("number", "text"):
            return Literal(token.start, token.end, _constant(token))
        if token.kind == "name" and self._sign == "(":
            return self._call(token)
        return self._variables(_reference(token))

    def _variables(self, first: Reference) -> Node:
        if not self._take(":"):
            return first
        if self._next.kind not in ("name", "bracketed"):
            raise self._next.fault("The last variable of the range is needed here, as in Q1:Q5.")
        last = _reference(self._rest.pop())
        return Stretch(first.start, last.end, first, last)

    def _group(self) -> Node:
        opening = self._rest.pop()
        node = self._expression()
        self._close(opening)
        return node

    def _call(self, name: _Token) -> Node:
        opening = self._rest.pop()
        arguments = [] if self._sign == ")" else [self._expression()]
        while self._take(","):
            arguments.append(self._expression())
        self._close(opening)
        return Call(name.start, name.end, name.text.upper(), tuple(arguments))

    def _close(self, opening: _Token) -> None:
        if self._next.kind == "end":
            raise opening.fault("This bracket is never closed.")
        if not self._take(")"):
            raise self._unexpected()

    def _unexpected(self) -> FormulaError:
        if self._sign == ")":
            return self._next.fault("This bracket was never opened.")
        if self._sign == ",":
            return self._next.fault("This is out of place. Write decimals with a point: 0.5.")
        return self._next.fault(
            "A sign such as + or * is needed before this. "
            "Put a name that has spaces in [square brackets], and text in quotation marks."
        )


def _constant(token: _Token) -> float | str:
    if token.kind == "text":
        inner = token.text[1:-1]
        return inner.replace('""', '"') if token.text[0] == '"' else inner
    number = float(token.text.replace(",", "."))
    if not math.isfinite(number):
        raise token.fault("This number is too large.")
    return number


def _reference(token: _Token) -> Reference:
    name = token.text if token.kind == "name" else token.text[1:-1].replace("]]", "]")
    return Reference(token.start, token.end, name)
