"""The parts of a survey's question, as the services write them in a heading."""

import re

LONGEST_SHORT_NAME = 32
_GRID_ITEMS = (
    re.compile(r"(.+?) *\[([^\[\]]+)\]", re.DOTALL),  # Google Forms, LimeSurvey
    re.compile(r"(.+?[?.:]) *- *(.+)", re.DOTALL),  # Qualtrics
    re.compile(r"(.+) - (.+)", re.DOTALL),
    re.compile(r"(.+?[?.]): (.+)", re.DOTALL),  # SurveyMonkey, as import joins its two rows
)


def stem_and_item(question: str) -> tuple[str, str]:
    """What a grid asks of all its items, and this item. Without a grid the stem is empty."""
    question = code_and_question(question)[1]
    for form in _GRID_ITEMS:
        if found := form.fullmatch(question):
            return found[1].strip(), found[2].strip()
    return "", question


def code_and_question(heading: str) -> tuple[str, str]:
    """LimeSurvey puts its code first, as in “Mood[SQ001]. How do you feel?”."""
    found = re.fullmatch(r"([A-Za-z]\w+(?:\[\w+\])?)\. (.+)", heading, re.DOTALL)
    return (found[1], found[2]) if found else ("", heading)


def is_a_question(heading: str) -> bool:
    """Whether a heading is what was asked, rather than a name for it."""
    return " " in heading and (len(heading) > LONGEST_SHORT_NAME or heading[-1] in "?.]")


def pieces_of(answer: str, separator: str) -> list[str]:
    """The parts of a tick-all answer. Where a bare comma separates them, “, ” and 1,000 do not."""
    pattern = r",(?! |(?<=\d,)\d{3}\b)" if separator == "," else re.escape(separator)
    return [piece for piece in map(str.strip, re.split(pattern, answer)) if piece]
