"""The phrases that the models' sentences share."""

import math
from collections.abc import Callable, Iterable, Sequence

from regdesk.analyses.common.case_names import case_namer, full_name, in_sentence
from regdesk.analyses.common.evidence import p_words
from regdesk.data.phrases import listed, plural, row_list
from regdesk.models.coding import Predictor
from regdesk.models.frame import ModelFrame
from regdesk.models.variables import ModelVariable
from regdesk.results.actions import ExcludeRows
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.estimates import FTest
from regdesk.stats.linear.checks.outliers import HANDFUL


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


def term_names(predictors: Iterable[Predictor], most: int = 8) -> str:
    return listed(dict.fromkeys(predictor.term.name for predictor in predictors), most)


def variable_names(variables: Iterable[ModelVariable], most: int = 6) -> str:
    return listed(dict.fromkeys(variable.own.name for variable in variables), most)


def statistic_words(test: FTest) -> Words:
    """As in ", F(2, 114) = 5.66, p = .005"; nothing where there is no test."""
    if math.isnan(test.p):
        return ""
    df1, p = Number(test.df1, Form.COUNT), p_words(test.p)
    if math.isinf(test.df2):
        value = Number(test.chi_square)
        return say(", χ²({df}) = {value}, {p}", df=df1, value=value, p=p)
    df2 = Number(test.df2, Form.COUNT, None if test.df2 % 1 == 0 else 1)
    return say(", *F*({df1}, {df2}) = {f}, {p}", df1=df1, df2=df2, f=Number(test.f), p=p)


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
        groups.setdefault(value, []).append(variable.name)
    *first, last = (
        f"{listed(names, 6)} {'is' if len(names) == 1 else 'are'} {value}"
        for value, names in groups.items()
    )
    return ", and ".join(filter(None, [", ".join(first), last]))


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
