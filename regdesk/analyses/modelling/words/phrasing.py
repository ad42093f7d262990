"""The phrases that the models' sentences share."""

import math
from collections.abc import Callable, Iterable, Sequence

from regdesk.analyses.common.case_names import case_namer, full_name, in_sentence
from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.common.f_tests import test_words
from regdesk.data.nouns import Noun, row_noun
from regdesk.data.phrases import listed, plural, product_name, row_list
from regdesk.data.prose import in_prose
from regdesk.models.coding import CodedTerm, Predictor
from regdesk.models.fitted import Fitted
from regdesk.models.frame import ModelFrame
from regdesk.models.variables import ModelVariable
from regdesk.results.actions import ExcludeRows
from regdesk.results.wording import Form, Number, Words, as_opening, joined, say
from regdesk.stats.estimates import FTest, VcovKind
from regdesk.stats.linear.checks.outliers import HANDFUL

_OF_DEPENDENT_ROWS = VcovKind.CR2, VcovKind.LAGGED, VcovKind.NEWEY_WEST
_LONGEST_LIST = 90
"""In characters. Names that are questions soon make a list that nobody would read."""


def estimate(value: float, digits: int = 2) -> Number:
    """A number in the data's units, with at least so many significant digits."""
    size = abs(float(value))
    needed = digits - 1 - math.floor(math.log10(size)) if 1e-4 <= size < 1 else 0
    decimals = max(needed, digits) if needed > 2 or digits > 2 else None
    return Number(float(value), Form.ESTIMATE, decimals)


def whole_percent(share: float) -> Number:
    """With a decimal only where rounding would give none or all."""
    return Number(100 * share, Form.PERCENT, 0 if share == 0 or 0.01 <= share <= 0.99 else 1)


def chance_words(chance: float) -> Number:
    """Rare events keep enough digits for one chance to be told from another."""
    if 0 < chance < 0.005:
        return Number(100 * chance, Form.PERCENT, 2 if chance >= 0.0005 else 3)
    return whole_percent(chance)


def sentence(clause: Words) -> Words:
    """Give a clause its capital and its full stop."""
    return (*as_opening(clause), ".")


def in_clauses(clauses: Sequence[Words]) -> Words:
    """List clauses that have commas of their own: "A, and B", or "A; B; and C"."""
    *first, last = clauses
    return joined(joined(*first, between="; "), last, between="; and " if first[1:] else ", and ")


def name_of(variable: ModelVariable) -> str:
    return in_prose(variable.own.name)


def term_name(term: CodedTerm) -> str:
    return product_name(map(name_of, term.variables))


def term_names(predictors: Iterable[Predictor], most: int = 8) -> str:
    return listed(dict.fromkeys(term_name(predictor.term) for predictor in predictors), most)


def variable_names(variables: Iterable[ModelVariable], most: int = 6) -> str:
    return listed(dict.fromkeys(map(name_of, variables)), most)


def few_names(variables: Sequence[ModelVariable], most: int = 5, conjunction: str = "and") -> str:
    """List the variables, or return nothing if they are too many or too long for a sentence."""
    names = [*map(name_of, variables)]
    if len(names) > most or sum(map(len, names)) > _LONGEST_LIST:
        return ""
    return listed(names, most, conjunction)


def statistic_words(test: FTest) -> Words:
    """To follow a claim, as in ", F(2, 114) = 5.66, p = .005"; nothing where there is no test."""
    return "" if math.isnan(test.p) else say(", {test}", test=test_words(test))


def in_brackets(p: float) -> Words:
    return "" if math.isnan(p) else say(" ({p})", p=p_words(p))


def at_zero(variables: Iterable[ModelVariable]) -> str:
    """Where every column of these variables is 0, as in "Age is 0 and Therapy is Control"."""
    groups: dict[str, list[str]] = {}
    for variable in variables:
        if variable.is_category:
            value = variable.levels[variable.reference]
        elif variable.centre:
            value = "at the mean"
        else:
            value = variable.column.name_of(0.0)
        groups.setdefault(value, []).append(in_prose(variable.name))
    *first, last = (
        plural(len(names), f"{names[0]} is {value}", f"{listed(names, 6)} are {value}")
        for value, names in groups.items()
    )
    return ", and ".join(filter(None, [", ".join(first), last]))


def noun_of(fitted: Fitted) -> Noun:
    """What a model's rows are called: not cases, if it takes them to belong together."""
    is_dependent = (
        fitted.own_groups or fitted.frame.groups or fitted.vcov.kind in _OF_DEPENDENT_ROWS
    )
    return row_noun(fitted.frame.data, bool(is_dependent))


def case_names(frame: ModelFrame) -> Callable[[int], str]:
    return case_namer(frame.data, frame.spec.case_label)


def named_cases(frame: ModelFrame, rows: Sequence[int]) -> str:
    """Name a handful of cases, or more by their rows, to start a sentence."""
    names = [full_name(case_names(frame), row) for row in rows[: HANDFUL + 1]]
    if len(rows) > HANDFUL or all(in_sentence(name) != name for name in names):
        return row_list(rows, most=10).capitalize()
    return listed(names)


def exclude_button(rows: tuple[int, ...]) -> ExcludeRows:
    return ExcludeRows(plural(len(rows), "Exclude this case", "Exclude these cases"), rows)
