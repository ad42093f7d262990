"""Takes the decimal comma to numbers inside labels, such as “Stress = 3.45” and “97.5% CI”."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar

from regdesk.results.actions import Action
from regdesk.results.figure import Figure

T = TypeVar("T")

_NUMBER = r"(?<![\w.,])(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.\d+)(?![.,]?\w)"
# 1,200 would now read as a little over one.
_MARKS = str.maketrans({".": ",", ",": "\N{NO-BREAK SPACE}"})


def with_decimal_commas(value: T, own_words: Collection[str]) -> T:
    """Blocks, with every text in them rewritten but for the user's `own_words`."""
    kept = sorted((w for w in own_words if re.search(_NUMBER, w)), key=len, reverse=True)
    pattern = re.compile("|".join([*map(re.escape, kept), f"({_NUMBER})"]))

    def rewritten(text: str) -> str:
        return pattern.sub(lambda found: found[0].translate(_MARKS) if found[1] else found[0], text)

    made: T = _with_texts(value, rewritten)
    return made


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str) and not isinstance(value, Enum):
        return change(value)
    if isinstance(value, Action):  # It may hold a formula, or the name of a category.
        return value
    if isinstance(value, Figure):
        title, caption = _with_texts((value.title, value.caption), change)
        return replace(
            value, title=title, build=lambda: _with_texts(value.build(), change), caption=caption
        )
    if type(value) is tuple:
        return tuple(_with_texts(each, change) for each in value)
    if isinstance(value, Mapping):
        return {_with_texts(k, change): _with_texts(each, change) for k, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        names = (field.name for field in fields(value) if field.init and field.name != "key")
        return replace(value, **{n: _with_texts(getattr(value, n), change) for n in names})
    return value
