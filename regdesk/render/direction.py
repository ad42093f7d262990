"""Keeps names in Hebrew or Arabic from reordering the numbers and other names around them."""

import re

LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"
"""Invisible. Unicode's isolates would do too, but Word and many terminals show them as boxes."""

_LETTER = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
# A name may hold spaces and digits. A comma, a bracket or an operator ends it.
RIGHT_TO_LEFT_RUN = re.compile(f"([{_LETTER}](?:[{_LETTER}\\d _'\"/\u200c-]*[{_LETTER}])?[\\d_]*)")


def isolated(text: str) -> str:
    """A text that is only a name needs no marks, and stays as it is for whoever copies it."""
    return text if text.isascii() or RIGHT_TO_LEFT_RUN.fullmatch(text) else marked(text)


def marked(text: str) -> str:
    return RIGHT_TO_LEFT_RUN.sub(rf"{LEFT_TO_RIGHT}\1{LEFT_TO_RIGHT}", unmarked(text))


def unmarked(text: str) -> str:
    return text.replace(LEFT_TO_RIGHT, "")
