"""Words that are out of place: among numbers, or beside a twin."""

import re
import unicodedata

import numpy as np

from regdesk.data.column import Column, Kind
from regdesk.data.findings.memory import once_per_column

_MOST_CATEGORIES = 5000
_MARKS = frozenset({"na", "n/a", "nan", "null", "<na>", "missing", ".", "-", "--", "?"})
_NO_ANSWER = re.compile(
    r"unknown|missing.*|refus(ed|al).*|declined.*|skipped|absent|dk|n/?a|inapplicable"
    r"|(don['’]?t|do not|does not) (know|apply).*|no (answer|response|data)|prefer not.*"
    r"|not (applicable|available|asked|answered|known|recorded|reported|stated|measured)"
    r"|keine angabe|wei(ß|ss) nicht|ne sait pas|no sabe.*"
)
_ONE_NUMBER = re.compile(
    r"(?:[^\W\d]+\.? +|[~≈<>≤≥] *)?(-?\d+(?:\.\d+|,\d\d?)?)(?: +[^\W\d]+\.?|[a-z]{2,}|[*?+])?"
)
_MULTIPLIERS = re.compile(r"\b(k|m|bn|mn|mil+|mio|hundred|thousand|[mb]illion|dozen|minus)\b")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: number for number, word in enumerate(_SMALL.split())} | {
    f"{tens} {units}".removesuffix(" zero"): 10 * ten + unit
    for ten, tens in enumerate(_TENS.split(), 2)
    for unit, units in enumerate(_SMALL.split()[:10])
}


def says_no_answer(text: str) -> bool:
    return _NO_ANSWER.fullmatch(text.lower().strip(" .()[]")) is not None


@once_per_column
def strays(column: Column) -> list[str]:
    """The words that a column of numbers or dates cannot use."""
    if column.is_category or not column.cells.has_words:
        return []
    return [word for word in _word_counts(column) if column.read(word) is None]


def number_meant(word: str) -> float | None:
    """What someone who wrote "forty", "about 40" or "40,5" meant, where there is little doubt."""
    word = word.casefold()
    if (spelled := _SPELLED.get(word.replace("-", " "))) is not None:
        return float(spelled)
    found = _ONE_NUMBER.fullmatch(word)
    if not found or _MULTIPLIERS.search(re.sub(r"\d", " ", word)):
        return None
    return float(found[1].replace(",", "."))


@once_per_column
def twins(column: Column) -> list[tuple[str, str]]:
    """Each rarer spelling of a category, with the usual one."""
    if not column.is_category or len(column.cells.words) > _MOST_CATEGORIES:
        return []
    counts = _word_counts(column)
    usual: dict[str, str] = {}
    pairs = [
        (word, usual.setdefault(_folded(word), word))
        for word in sorted(counts, key=lambda word: -counts[word])
    ]
    if column.kind is Kind.TEXT and 2 * len(usual) > sum(counts.values()):
        return []  # Comments and IDs, not categories.
    return [(word, twin) for word, twin in pairs if column.name_of(word) != column.name_of(twin)]


@once_per_column
def missing_marks(column: Column) -> list[str]:
    """Categories such as "NA", which may be North America and may be no answer."""
    if not column.is_category or column.kind is Kind.TEXT:
        return []
    return [word for word in _word_counts(column) if word.casefold() in _MARKS]


@once_per_column
def words_among_amounts(column: Column) -> list[str]:
    """The words that have made categories of a column whose other entries are numbers."""
    if not column.is_category or column.value_labels or len(column.cells.words) > _MOST_CATEGORIES:
        return []
    entries = _word_counts(column)
    words = [word for word in entries if column.read(word) is None]
    are_codes = any(re.fullmatch(r"0\d+", word) for word in entries)
    return words if len(entries) - len(words) >= max(4, len(words)) and not are_codes else []


def _word_counts(column: Column) -> dict[str, int]:
    """Of those that are in use and not declared missing."""
    cells = column.cells
    if not cells.has_words:
        return {}
    counts = np.bincount(cells.codes + 1, minlength=len(cells.words) + 1)[1:].tolist()
    declared = set(column.missing_codes.words)
    pairs = zip(cells.words.tolist(), counts, strict=True)
    return {word: count for word, count in pairs if count and word not in declared}


def _folded(word: str) -> str:
    folded = "".join(unicodedata.normalize("NFKC", word).casefold().split())
    return folded.removesuffix(".") or folded
