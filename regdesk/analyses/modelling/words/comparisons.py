"""The comparisons that a predictor's coefficients make, and each one's size in plain words."""

from dataclasses import dataclass
from math import isnan

from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.modelling.words.figures import per_words
from regdesk.analyses.modelling.words.phrasing import term_name
from regdesk.analyses.modelling.words.reported import reported_term
from regdesk.analyses.modelling.words.sizes import (
    Increment,
    change_words,
    increment_between,
    increment_of,
    range_words,
    verb_of,
)
from regdesk.claims import Estimate
from regdesk.data.prose import in_prose
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions
from regdesk.results.wording import Words, joined, say

_MOST_COMPARED = 3
"""The table has the rest, and prose must not repeat it row by row."""


@dataclass(frozen=True)
class Comparison:
    term: CodedTerm
    increment: Increment
    estimate: Estimate
    """As the chapter's table has it."""
    over_increment: Estimate
    is_found: bool
    equation: str = ""
    per: str = ""
    against: str = ""
    """The outcome's reference category, where the equation is another of its categories."""

    @property
    def outcomes(self) -> str:
        """What its equation compares, as in "Bus vs. Car", or else its period."""
        return f"{self.equation} vs. {self.against}" if self.against else self.equation


def comparison_at(conclusions: Conclusions, index: int) -> Comparison:
    """The comparison that one coefficient makes."""
    fitted = conclusions.fitted
    parameter = fitted.parameters[index]
    assert parameter.predictor is not None
    increment = increment_of(parameter.predictor.factors[0], fitted.variables)
    return Comparison(
        parameter.predictor.term,
        increment,
        reported_term(conclusions, index),
        conclusions.estimates[index].times(increment.units),
        conclusions.finds_parameter(index),
        parameter.equation,
        per_words(fitted, index),
        fitted.singled_out,
    )


def comparisons_of(conclusions: Conclusions, term: CodedTerm) -> list[Comparison]:
    """In the table's order: all of a few, or of many the two clearest that may be claimed."""
    fitted = conclusions.fitted
    indices = [index for index in fitted.indices[term] if _compares(conclusions, index)]
    if len(indices) > _MOST_COMPARED + (len(fitted.equations) > 1):
        found = filter(conclusions.finds_parameter, indices)
        indices = sorted(sorted(found, key=conclusions.effects.p.__getitem__)[:2])
    return [comparison_at(conclusions, index) for index in indices]


def count_found(conclusions: Conclusions, term: CodedTerm) -> int:
    """How many of a term's comparisons may be claimed, whether `comparisons_of` has them or not."""
    indices = conclusions.fitted.indices[term]
    return sum(_compares(conclusions, i) and conclusions.finds_parameter(i) for i in indices)


def _compares(conclusions: Conclusions, index: int) -> bool:
    """Not if it also carries a category that could not be estimated, or is of a group of one."""
    predictor = conclusions.fitted.parameters[index].predictor
    assert predictor is not None
    return not (conclusions.fitted.aliased_with(predictor) or index in conclusions.of_one_case)


def marked_pairs(conclusions: Conclusions, term: CodedTerm) -> list[Comparison]:
    """The pairs of categories that the user asks about, the way round that the table has them."""
    variable, found = term.variables[0], []
    for pair in conclusions.marked_pairs(term):
        first, second = pair[::-1] if pair[0] == variable.reference else pair
        if (estimate := conclusions.difference(term, first, second)) is not None:
            levels = variable.levels[first], variable.levels[second]
            increment = increment_between(variable, *levels, conclusions.fitted.variables)
            is_found = conclusions.is_clear(estimate.p)
            found.append(Comparison(term, increment, estimate, estimate, is_found))
    return found


def claim_name(conclusions: Conclusions, name: str) -> str:
    """A test's name, or in place of a table's label the words for its comparison."""
    for index, parameter in enumerate(conclusions.fitted.parameters):
        if parameter.full_label == name and parameter.predictor:
            if parameter.predictor.term.is_product:
                return name
            comparison = comparison_at(conclusions, index)
            own = term_name(comparison.term)
            if len(conclusions.fitted.indices[comparison.term]) == 1:
                return own
            versus = comparison.increment.versus if comparison.term.is_category else ""
            which = "; ".join(filter(None, (versus, comparison.equation and comparison.outcomes)))
            return f"{own} ({which})"
    return in_prose(name)


def claim_words(conclusions: Conclusions, comparison: Comparison) -> Words:
    """A clause such as "Wellbeing is on average 0.39 lower for each unit more of Stress"."""
    fitted, increment = conclusions.fitted, comparison.increment
    b = comparison.over_increment.value
    return say(
        "{subject} {verb} {change} {who}",
        subject=fitted.subject(comparison.equation),
        verb=verb_of(fitted),
        change=change_words(fitted, b) if b else "the same",
        who=increment.as_who if fitted.effect.is_ratio or not b else increment.who,
    )


def evidence_words(conclusions: Conclusions, comparison: Comparison, with_p: bool = True) -> Words:
    """As in " (95% interval 0.19 to 0.59, p < .001)", or as much of that as is known."""
    estimate, said = comparison.over_increment, []
    if not isnan(estimate.low):
        ends = range_words(conclusions.fitted, estimate.low, estimate.high)
        level = level_words(conclusions.confidence)
        said.append(say("{level} interval {ends}", level=level, ends=ends))
    all_of = joined(
        *said, p_words(estimate.p) if with_p and not isnan(estimate.p) else "", between=", "
    )
    return say(" ({all})", all=all_of) if all_of else ""
