"""The names and figures that an experiment's sentences, tables and plot share."""

import math

from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.common.f_tests import f_words
from regdesk.analyses.common.units import mean_words
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.names import as_noun, is_time, level_name
from regdesk.analyses.compare.tables import degrees
from regdesk.claims import Estimate
from regdesk.data.phrases import capitalised, listed
from regdesk.data.prose import GroupWords, in_prose
from regdesk.models.anova.experiment import Cell, Effect, Experiment, Factor
from regdesk.models.anova.findings import Findings
from regdesk.results.arranging import is_code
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
    factors = listed(in_prose(factor.name) for factor in experiment.factors)
    return f"{in_prose(experiment.outcome)} by {factors}"


def changes_in_time(factor: Factor, experiment: Experiment) -> bool:
    is_ordered = factor in experiment.within and factor.positions is not None
    # Columns such as wl1 to wl3 are one measure taken in turn, though no word says “time”.
    is_numbered = [*factor.short_levels] == [str(n + 1) for n in range(len(factor))]
    return is_ordered and (is_numbered or is_time(factor.name, factor.levels))


def named(factor: Factor, level: int, experiment: Experiment) -> str:
    """For a list, or after “from”: “CBT”, “Dose 2” or “the Warranty group”."""
    name = factor.spoken[level]
    if factor not in experiment.within:
        return level_name(_group_words(factor), name)
    if name.replace(".", "").isdigit():
        return f"{factor.name} {name}"
    is_bare = factor.shares_a_level or (is_code(name) and name.isalpha())
    return f"{factor.name} “{name}”" if is_bare else name


def among(factor: Factor, level: int, experiment: Experiment, is_second: bool = False) -> str:
    """As in “in the CBT group” and “at Week 4”. A second group need not repeat the variable."""
    if factor in experiment.within:
        link = "at" if changes_in_time(factor, experiment) else "for"
        return f"{link} {named(factor, level, experiment)}"
    words = _group_words(factor)
    return (words.again if is_second and not factor.shares_a_level else words.among)(
        factor.spoken[level]
    )


def between_words(factor: Factor, experiment: Experiment) -> str:
    first, second = (as_noun(among(factor, i, experiment, is_second=bool(i))) for i in (0, 1))
    return f"between {first} and {second}"


def _group_words(factor: Factor) -> GroupWords:
    return GroupWords(factor.name, factor.spoken, needs_name=factor.shares_a_level)


def cell_name(cell: Cell, experiment: Experiment) -> str:
    names = [named(factor, level, experiment) for factor, level in cell.items()]
    if names[1:] and any(name.startswith(("the ", "those ")) for name in names):
        names = [f"{in_prose(f.name)} “{f.spoken[level]}”" for f, level in cell.items()]
    return " with ".join(names)


def in_cell(cell: Cell, experiment: Experiment) -> str:
    """As in “in the CBT group”, or “for CBT with Dose 2”."""
    (factor, level), *others = cell.items()
    return f"for {cell_name(cell, experiment)}" if others else among(factor, level, experiment)


def opening(cell: Cell, experiment: Experiment) -> str:
    """The same, to start a sentence."""
    return capitalised(in_cell(cell, experiment))


def cell_label(cell: Cell) -> str:
    """For the heading of a panel."""
    return ", ".join(
        f"{factor.name}: {name}" if factor.shares_a_level or is_code(name) else name
        for factor, level in cell.items()
        for name in [factor.spoken[level]]
    )


def test_words(test: FTest) -> Words:
    """Corrected degrees of freedom have the two decimals that papers give them."""
    return say("{f}, {p}", f=f_words(test, df_decimals=2), p=p_words(test.p))


def t_words(test: Estimate, p: float) -> Words:
    """`p` may allow for other tests."""
    return say("*t*({df}) = {t}, {p}", df=degrees(test.df), t=Number(test.t), p=p_words(p))


def amount(value: float, found: Findings) -> Number | str:
    """Means and differences share one precision."""
    sd = math.sqrt(found.anova.pooled.fit.covariances[0].diagonal().mean())
    return mean_words(value, found.experiment.measures[0], sd)


def difference_words(difference: Estimate, found: Findings) -> Words:
    """As in “3.20, 95% CI [1.10, 5.30]”."""
    value = amount(difference.value, found)
    return say("{value}, {ends}", value=value, ends=_interval_words(difference, found))


def _interval_words(difference: Estimate, found: Findings) -> Words:
    return say(
        "{level} CI [{low}, {high}]",
        level=level_words(round(100 * found.level, 10)),
        low=amount(difference.low, found),
        high=amount(difference.high, found),
    )


def size_words(difference: Estimate, found: Findings) -> Words:
    """With its interval, and made positive: the sentence says which way it runs."""
    return difference_words(difference.times(math.copysign(1, difference.value)), found)


def interval_of_size(difference: Estimate, found: Findings) -> Words:
    """The interval alone, for a sentence that has given the size."""
    return _interval_words(difference.times(math.copysign(1, difference.value)), found)


def statistic_words(result: Factorial, effect: Effect, test: FTest) -> Words:
    if math.isnan(size := result.effect_size(effect)):
        return test_words(test)
    return say("{test}, partial η² = {size}", test=test_words(test), size=share_of_variance(size))
