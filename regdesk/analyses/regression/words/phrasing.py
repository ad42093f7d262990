"""The phrases that the regression's sentences share."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.regression.coding import Predictor
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.options import Regression
from regdesk.analyses.regression.tables.strength import Population
from regdesk.data.phrases import listed
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.linear.bootstrap import Bootstrap
from regdesk.stats.linear.inference import FTest


@dataclass(frozen=True, eq=False)
class Account:
    """All that the sentences draw on, so that they and the tables give the same numbers."""

    options: Regression
    model: Model
    population: Population | None
    bootstrap: Bootstrap | None
    caveats: Sequence[Words]

    @property
    def confidence(self) -> float:
        return self.options.confidence


def estimate(value: float, digits: int = 2) -> Number:
    """A number in the data's units, with at least so many significant digits."""
    size = abs(float(value))
    needed = digits - 1 - math.floor(math.log10(size)) if 1e-4 <= size < 1 else 0
    return Number(
        float(value), Form.ESTIMATE, max(needed, digits) if needed > 2 or digits > 2 else None
    )


def term_names(predictors: Iterable[Predictor], most: int = 8) -> str:
    return listed(dict.fromkeys(predictor.term.name for predictor in predictors), most)


def f_words(test: FTest, prefix: str = "") -> Words:
    """As in "F(2, 114) = 5.66, p = .005"."""
    return say(
        "{prefix}*F*({df1}, {df2}) = {f}, {p}",
        prefix=prefix,
        df1=Number(test.df1, Form.COUNT),
        df2=Number(test.df2, Form.COUNT),
        f=Number(test.f),
        p=p_words(test.p),
    )
