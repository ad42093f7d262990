"""How a claim about a series says what it is of."""

from dataclasses import dataclass

from regdesk.models.fitted import Fitted
from regdesk.stats.estimates import VcovKind


@dataclass(frozen=True)
class SeriesWords:
    opening: str
    aside: str
    """The opening, inside a sentence."""
    of_effect: str
    of_each_effect: str
    of_each_path: str
    of_errors: str
    too_short: str


_OF_PERIODS = SeriesWords(
    opening="From one period to the next,",
    aside="from one period to the next",
    of_effect="The effect is that from one period to the next.",
    of_each_effect="Each effect is from one period to the next, apart from any trend.",
    of_each_path="Each path is from one period to the next.",
    of_errors="are of the effect from one period to the next, beside a trend and lags",
    too_short="The series is too short to test the relation of {y} with {who}.",
)
_OF_ROWS = SeriesWords(
    opening="Allowing for the order of the rows,",
    aside="allowing for the order of the rows",
    of_effect="The effect allows for the order of the rows.",
    of_each_effect="Each effect allows for drift along the rows, and for the row before.",
    of_each_path="Each path allows for the order of the rows.",
    of_errors="allow for the order of the rows, by a trend and lags",
    too_short="If the rows are a series, it is too short to test the relation of {y} with {who}.",
)
"""These are true whether the rows turn out to be periods, people or schools."""


def series_words(fitted: Fitted) -> SeriesWords:
    return _OF_ROWS if fitted.is_series_in_doubt else _OF_PERIODS


def in_time(fitted: Fitted) -> str:
    """Return the words that must open a claim about a series, or nothing."""
    return series_words(fitted).opening if fitted.inference.vcov is VcovKind.LAGGED else ""


def series_note(fitted: Fitted) -> str:
    """Return the note beside a hypothesis that was tested apart from a trend, or nothing."""
    return series_words(fitted).of_effect if fitted.in_levels else ""
