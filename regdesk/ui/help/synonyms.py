"""Turns the words of SPSS and of the textbooks into the manual's own."""

import re
import tomllib
from functools import cache

from regdesk.bundled import resource

_LEAST_TYPED = 6
"""Letters of a term, for it to be known before it has been typed to its end."""


@cache
def synonyms() -> dict[str, list[str]]:
    """For each of the manual's terms, what others call it."""
    return tomllib.loads(resource("help-synonyms.toml").read_text(encoding="utf-8"))


def rewordings(query: str) -> list[str]:
    """The manual's terms for the longest of the others' that the query holds, or begins."""
    typed = _plain(query)
    pairs = [(_plain(theirs), ours) for ours, others in synonyms().items() for theirs in others]
    found = [(theirs, ours) for theirs, ours in pairs if re.search(rf"\b{theirs}(e?s)?\b", typed)]
    longest = max((len(theirs) for theirs, _ in found), default=0)
    terms = [ours for theirs, ours in found if len(theirs) == longest]
    if not terms and len(typed) >= _LEAST_TYPED:
        terms = [ours for theirs, ours in pairs if " " not in theirs and theirs.startswith(typed)]
    return list(dict.fromkeys(terms))


def _plain(text: str) -> str:
    """Without capitals, hyphens or the choice between -ise and -ize."""
    return " ".join(re.findall(r"\w+", text.lower())).replace("iz", "is")
