"""The parts of a survey's question, as the services write them in a heading."""

import re

LONGEST_SHORT_NAME = 32
_GRID_ITEMS = (
    re.compile(r"(.+?) *\[([^\[\]]+)\]", re.DOTALL),  # Google Forms, LimeSurvey
    re.compile(r"(.+?[?.:)]) +- +(.+)", re.DOTALL),  # Qualtrics
    re.compile(r"(.+) - (.+)", re.DOTALL),
    re.compile(r"(.+?[?.]): (.+)", re.DOTALL),  # SurveyMonkey, as import joins its two rows
)


def stem_and_item(question: str) -> tuple[str, str]:
    """What a grid asks of all its items, and this item. Without a grid the stem is empty."""
    for form in _GRID_ITEMS:
        if found := form.fullmatch(question):
            return found[1].strip(), found[2].strip()
    return "", question


def is_a_question(heading: str) -> bool:
    """Whether a heading is what was asked, rather than a name for it."""
    return " " in heading and (len(heading) > LONGEST_SHORT_NAME or heading[-1] in "?.]")
