"""The notices on a model's groups of one case, where those could mislead."""

from collections.abc import Collection, Iterator

from regdesk.analyses.common.small_groups import lone_groups
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions
from regdesk.models.lone_cases import cases_per_row, lone_values
from regdesk.models.variables import groups_in
from regdesk.results.blocks import Notice


def lone_case_notices(
    conclusions: Conclusions, leads: Collection[CodedTerm] = ()
) -> Iterator[Notice]:
    """`leads` are the terms that the write-up opens with, and so tells the doubts of."""
    frame = conclusions.fitted.frame
    for term in (term for term in conclusions.fitted.terms if _could_mislead(conclusions, term)):
        variable = term.variables[0]
        codes, names = groups_in(variable)
        sizes = cases_per_row(frame)
        is_told = term in leads and conclusions.rests_on_one_case(term)
        yield from lone_groups(variable.own.column, names, codes, sizes, frame.rows, is_told)


def _could_mislead(conclusions: Conclusions, term: CodedTerm) -> bool:
    """One alone may be a true minority, and does no harm if its row shows nothing."""
    fitted = conclusions.fitted
    lone = [] if term.is_product else lone_values(term.variables[0], fitted.frame)
    if len(lone) != 1:
        return bool(lone)
    own = conclusions.of_one_case.intersection(fitted.indices[term])
    is_harmless = all(conclusions.effects.p[index] >= 1 - conclusions.level for index in own)
    return not is_harmless or conclusions.rests_on_one_case(term)
