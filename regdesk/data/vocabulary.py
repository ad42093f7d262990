"""The words that mean something in a data file, from resources/words.toml."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from typing import Any

from regdesk.bundled import resource

_VARIANTS = str.maketrans("’´_", "'' ")


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(resource("words.toml").read_text(encoding="utf-8"))


@cache
def pattern_of(table: str, *lists: str) -> re.Pattern[str]:
    """Matches any entry of these lists."""
    entries = (entry for name in lists for entry in word_lists()[table][name])
    return re.compile("|".join(f"(?:{entry})" for entry in entries))


def plain(text: str) -> str:
    """As the lists spell it."""
    folded = unicodedata.normalize("NFKC", text.translate(_VARIANTS)).lower()
    return " ".join(folded.split()).strip(" .:=*()[]")


@lru_cache(maxsize=65_536)
def name_has(name: str, kind: str, at_end: bool = False) -> bool:
    """Whether a word of a column's name, such as SchoolID or school_2, is in a list of [names]."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+", " ", name).lower().split()
    known = pattern_of("names", kind)
    tried = words[-1:] if at_end else words
    return any(known.fullmatch(word) or known.fullmatch(word.removesuffix("id")) for word in tried)


def says_no_answer(text: str, *also: str) -> bool:
    """As “Don't know” and “Don't know / Refused” do. `also` names more lists of [missing]."""
    known, text = pattern_of("missing", "non_answers", *also), plain(text)
    # A label may repeat its code, as in "-8. Don't know".
    text = re.sub(r"^-?\d+[.): ]+| \(-?\d+$", "", text)
    return bool(known.fullmatch(text)) or all(map(known.fullmatch, re.split(" ?[/,;] ?", text)))


def stands_for_no_number(text: str) -> bool:
    is_a_symbol = pattern_of("missing", "symbols").fullmatch(text.lower())
    return bool(is_a_symbol) or says_no_answer(text, "excuses", "absences")
