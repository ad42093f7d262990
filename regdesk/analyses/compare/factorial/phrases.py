"""The names and figures that an experiment's sentences, tables and plot share."""

import math

from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.common.units import value_words
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.names import level_name
from regdesk.analyses.compare.tables import degrees
from regdesk.claims import Estimate
from regdesk.data.phrases import listed
from regdesk.models.anova.experiment import Cell, Effect, Experiment, Factor
from regdesk.models.anova.findings import Findings
from regdesk.results.model_set import share_of_variance
from regdesk.results.wording import Number, Words, say
from regdesk.stats.estimates import FTest


def design_name(experiment: Experiment) -> str:
    """As in “2 × 3 mixed ANOVA”."""
    method = "ANCOVA" if experiment.covariates else "ANOVA"
    if not experiment.within:
        kind = "factorial" if experiment.between[1:] else "one-way"
    else:
        kind = "mixed" if experiment.between else "repeated-measures"
    sizes = " × ".join(str(len(factor)) for factor in experiment.factors)
    return f"{sizes} {kind} {method}" if experiment.factors[1:] else f"{kind} {method}"


def title(experiment: Experiment) -> str:
    return f"{experiment.outcome} by {listed(factor.name for factor in experiment.factors)}"


def named(factor: Factor, level: int) -> str:
    name = factor.spoken[level]
    return f"{factor.name} = {name}" if factor.shares_a_level else level_name(factor.name, name)


def cell_name(cell: Cell) -> str:
    return " with ".join(named(factor, level) for factor, level in cell.items())


def test_words(test: FTest) -> Words:
    return say(
        "*F*({df1}, {df2}) = {f}, {p}",
        df1=degrees(test.df1),
        df2=degrees(test.df2),
        f=Number(test.f),
        p=p_words(test.p),
    )


def amount(value: float, found: Findings) -> Number | str:
    """Means and differences share one precision."""
    sd = math.sqrt(found.anova.pooled.fit.covariances[0].diagonal().mean())
    return value_words(value, found.experiment.measures[0], sd)


def difference_words(difference: Estimate, found: Findings) -> Words:
    """As in “3.20, 95% CI [1.10, 5.30]”."""
    return say(
        "{value}, {level} CI [{low}, {high}]",
        value=amount(difference.value, found),
        level=level_words(round(100 * found.level, 10)),
        low=amount(difference.low, found),
        high=amount(difference.high, found),
    )


def statistic_words(result: Factorial, effect: Effect, test: FTest) -> Words:
    if math.isnan(size := result.effect_size(effect)):
        return test_words(test)
    return say("{test}, partial η² = {size}", test=test_words(test), size=share_of_variance(size))
