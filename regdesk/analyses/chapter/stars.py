"""APA's asterisks for significance."""

from regdesk.results.table import Noted, Value
from regdesk.results.wording import Form, Number, say

_LEVELS = ((0.001, 3, "***"), (0.01, 2, "**"), (0.05, 2, "*"))


def starred(number: Number, p: float | None) -> Value:
    for level, decimals, stars in _LEVELS:
        if p is not None and p < level:
            note = say("*p* < {level}", level=Number(level, Form.BOUNDED, decimals))
            return Noted(number, note, stars)
    return number
