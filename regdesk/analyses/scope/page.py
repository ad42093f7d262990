"""The page of an analysis that is limited to some cases, or run for each group."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from regdesk.analyses.analysis import Analysis, spelled_out
from regdesk.analyses.common.evidence import WRITE_UP_FOLD, apa_paragraph
from regdesk.analyses.modelling.coefficient_plot import COEFFICIENT_PLOT
from regdesk.analyses.modelling.options import ModelOptions
from regdesk.analyses.modelling.page import section
from regdesk.analyses.modelling.questions import asking_first
from regdesk.analyses.reports import own_results, report_module
from regdesk.analyses.scope import Scope, differences, write_up
from regdesk.analyses.scope.effects_plot import effects_figure
from regdesk.analyses.scope.groups import GroupResults, run_each
from regdesk.analyses.scope.merging import labelled, merged, own_key
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.formula.conditions import described
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import Redirection, ShowRows
from regdesk.results.blocks import (
    Block,
    CaseCount,
    Claims,
    Fold,
    Notice,
    OpenQuestion,
    Role,
    Text,
    Unreported,
    WriteUp,
    figures_in,
)
from regdesk.results.figure import Figure
from regdesk.results.opening import opening_of
from regdesk.results.table import Table
from regdesk.results.wording import Words, joined
from regdesk.stages import Run

_IN_WORDS = Fold("groups in words", "Each group in words")
_UNTESTED = (
    "Differences between the groups were not tested, and a result that is significant in one "
    "group and not in another is no evidence of one."
)


def scoped_results(analysis: Analysis, data: Dataset, scope: Scope, run: Run) -> list[Block]:
    """The data are already narrowed to the scope's cases."""
    if scope.by is None:
        blocks = _self_contained(analysis, data, run)
    else:
        blocks = list(_for_each_group(analysis, data, data[scope.by], run))
    if not scope.where:
        return blocks
    condition = described(scope.where, data)
    return [
        write_up.of_some_cases(block, blocks, condition) if isinstance(block, WriteUp) else block
        for block in blocks
    ]


def _self_contained(analysis: Analysis, data: Dataset, run: Run) -> list[Block]:
    blocks = list(own_results(analysis, data, run))
    return [
        write_up.self_contained(block, analysis, blocks, data)
        if isinstance(block, WriteUp)
        else block
        for block in blocks
    ]


def _for_each_group(analysis: Analysis, data: Dataset, by: Column, run: Run) -> Iterator[Block]:
    every = list(run_each(_self_contained, analysis, data, by, run.during(0, 0.8)))
    ran, refused = [g for g in every if not g.refusal], [g for g in every if g.refusal]
    if not ran:
        reasons = dict.fromkeys(group.refusal for group in refused)
        which = "" if len(reasons) == 1 else f"No group has results. {refused[0].name}: "
        raise Redirection(which + refused[0].refusal, *refused[0].offers)
    pages = {g.name: [b for b in g.blocks if not isinstance(b, CaseCount | WriteUp)] for g in ran}
    blocks = list(merged(pages, by.name))
    part = _write_up(ran, refused, by)
    question = next((b for g in ran for b in g.blocks if isinstance(b, OpenQuestion)), None)
    model = spelled_out(analysis)
    if isinstance(model, ModelOptions) and any(b.terms for b in model.blocks) and len(ran) > 1:
        module, testing = report_module(type(model)), run.during(0.8, 1)
        found = differences.differences(module, model, data, by, ran, testing)
        blocks, part = _with_common_fit(blocks, part, found, ran)
        blocks, part = _led_by_differences(blocks, part, found, refused)
        question = question or found.question
    elif any(map(_tests_something, ran)) and len(ran) > 1:
        blocks.insert(_end_of_opening(blocks), Text("groups untested", _UNTESTED, Role.READING))
    yield _count(ran, data, by)
    yield from _refusals(refused)
    yield from asking_first(question, [*blocks, *filter(None, [part])])


def _tests_something(group: GroupResults) -> bool:
    return any(isinstance(block, Claims) and block.conclusions for block in group.blocks)


def _end_of_opening(blocks: Sequence[Block]) -> int:
    exhibits = (i for i, b in enumerate(blocks) if not isinstance(b, Text | Notice))
    return next(exhibits, len(blocks))


def _count(groups: Sequence[GroupResults], data: Dataset, by: Column) -> CaseCount:
    counts = {g.name: b for g in groups for b in g.blocks if isinstance(b, CaseCount)}
    used = np.zeros(data.row_count, dtype=bool)
    for group in groups:
        own = group.data.included.copy()
        offers = counts[group.name].actions if group.name in counts else ()
        own[[row for a in offers if isinstance(a, ShowRows) for row in a.rows]] = False
        used |= own
    sizes = listed((f"{name} ({round(count.n):,})" for name, count in counts.items()), most=30)
    words = f"Cases used for each {by.name}: {sizes}." if counts else f"For each {by.name}."
    left_out = np.flatnonzero(~used)
    show = (ShowRows(f"Show the {counted(len(left_out), 'row')} left out", left_out),)
    return CaseCount(
        "cases",
        words,
        Role.ASIDE,
        actions=show if len(left_out) else (),
        n=sum(count.n for count in counts.values()),
        references=next((count.references for count in counts.values()), {}),
    )


def _refusals(refused: Sequence[GroupResults]) -> Iterator[Notice]:
    reasons = labelled({g.name: f"No results. {g.refusal}" for g in refused}, groups=0)
    for group, words in reasons.items():
        yield Notice(f"no results {group}", words, reported=Unreported.IN_WRITE_UP, is_fact=True)


def _write_up(
    ran: Sequence[GroupResults], refused: Sequence[GroupResults], by: Column
) -> WriteUp | None:
    parts = {g.name: b for g in ran for b in g.blocks if isinstance(b, WriteUp)}
    untested = "Differences between the groups were not tested."
    closing = joined(_unfitted(refused), untested if any(map(_tests_something, ran)) else "")
    if not parts:
        return None
    return replace(write_up.of_each_group(parts, by, closing), lacks_groups=bool(refused))


def _unfitted(refused: Sequence[GroupResults]) -> Words:
    names = listed(group.name for group in refused)
    return f"The data allowed no separate analysis for {names}." if refused else ""


def _with_common_fit(
    blocks: list[Block],
    part: WriteUp | None,
    found: differences.Differences,
    groups: Sequence[GroupResults],
) -> tuple[list[Block], WriteUp | None]:
    """Where each group would draw its own strongest predictor, one plot has all the effects."""
    fits = [fit for group in groups for fit in islice(figures_in(group.blocks), 1)]
    keys = {fit.key for fit in fits}
    is_alike = len({fit.title for fit in fits}) <= 1 and COEFFICIENT_PLOT not in keys
    if is_alike or not (figure := effects_figure(found.groups, found.by.name)):
        return blocks, part
    places = [i for i, b in enumerate(blocks) if isinstance(b, Figure) and own_key(b) in keys]
    kept = [block for i, block in enumerate(blocks) if i not in places]
    kept.insert(places[0], figure)
    return kept, part and replace(part, figure=figure)


def _led_by_differences(
    blocks: Sequence[Block],
    part: WriteUp | None,
    found: differences.Differences,
    refused: Sequence[GroupResults],
) -> tuple[list[Block], WriteUp | None]:
    """The sentences rest on the test. Each group's own, which invite comparing p, fold away."""
    table = differences.table(found)
    paragraph = joined(differences.written(found), _unfitted(refused))
    folded = next((i for i, b in enumerate(blocks) if isinstance(b, Fold)), len(blocks))
    readings = [b for b in blocks[:folded] if isinstance(b, Text) and b.role is Role.READING]
    shown = [block for block in blocks[:folded] if not any(block is r for r in readings)]
    opening = len(opening_of(shown))
    claims = Claims(
        "group claims",
        tuple(differences.conclusions_of(found)),
        (),
        partial(differences.testables, found),
    )
    page: list[Block] = [
        Text("groups differ", differences.headline(found), Role.READING),
        *shown[:opening],
        table,
        *shown[opening:],
        *section(_IN_WORDS, tuple(readings)),
        *_with_write_up(blocks[folded:], paragraph),
        claims,
    ]
    return page, part and replace(part, paragraphs=(paragraph,), table=table)


def _with_write_up(blocks: Sequence[Block], paragraph: Words) -> Iterator[Block]:
    """Put one paragraph on the differences in place of the groups' own."""
    is_inside = False
    for block in blocks:
        is_inside = block == WRITE_UP_FOLD if isinstance(block, Fold) else is_inside
        if not (is_inside and isinstance(block, Text | Table | Figure)):
            yield block
        if isinstance(block, Fold) and is_inside:
            yield apa_paragraph(paragraph)
