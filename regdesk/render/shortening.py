"""Shortens names so that they can still be told apart."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

_NOTE = re.compile(r"\([^()]*\)$")
_SHORTEST = 10
"""After less, as in “ln(Income)” or “Q3 (How old are you?)”, the brackets hold the name itself."""
_AT_EACH_END = 10
"""The letters that a narrow row is sure to keep when it drops the middle of a name."""


def told_apart(names: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Shorten each. Any that would then read alike lose the words that they share instead."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(shorten(name), []).append(name)
    shown: dict[str, str] = {}
    for short, group in alike.items():
        own = _own_words(group, shorten) if len(group) > 1 else [short]
        shown.update(zip(group, own, strict=True))
    return [shown[name] for name in names]


def _own_words(names: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Without the opening that they share and, if they are still too long, the ending."""
    wordings = [name.split(" ") for name in names]
    start = _shared_words(wordings)
    end = _shared_words([words[start:][::-1] for words in wordings])
    before = "…" if start else ""
    own = [before + " ".join(words[start:]) for words in wordings]
    if end and any(shorten(text) != text for text in own):
        own = [f"{before}{' '.join(words[start:-end])}…" for words in wordings]
    return [shorten(text) for text in own]


def bare_names(names: Iterable[str]) -> dict[str, str]:
    """For where there is no room: the shorter form of each name that has one."""
    bare = _without_notes(names)
    distinct = _from_first_difference(list(bare.values()))
    return {name: short for name, short in zip(bare, distinct, strict=True) if short != name}


def _without_notes(names: Iterable[str]) -> dict[str, str]:
    """“Age at entry (in years)” can do without. “Pain (week 1)” cannot, if there is a week 2."""
    stems = {name: _NOTE.sub("", name).rstrip() for name in names}
    sharing = Counter(stems.values())
    bare = {name: name for name in stems}
    for name, stem in stems.items():
        if _SHORTEST <= len(stem) < len(name) and sharing[stem] == 1:
            bare[name] = stem if stem.endswith("?") else f"{stem}…"
    return bare


def _from_first_difference(names: Sequence[str]) -> list[str]:
    """Names that differ only in their middles give up the words that they open with."""
    alike: dict[tuple[str, str], list[int]] = {}
    for index, name in enumerate(names):
        alike.setdefault((name[:_AT_EACH_END], name[-_AT_EACH_END:]), []).append(index)
    shown = list(names)
    for group in alike.values():
        wordings = [names[index].split(" ") for index in group]
        if len(group) > 1 and (shared := _shared_words(wordings)):
            rests = _from_first_difference([" ".join(words[shared:]) for words in wordings])
            for index, rest in zip(group, rests, strict=True):
                shown[index] = f"…{rest.removeprefix('…')}"
    return shown


def _shared_words(wordings: list[list[str]]) -> int:
    """How many they all begin with, short of the whole of any."""
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*wordings, strict=False))
    return min(len(list(shared)), min(map(len, wordings)) - 1)
