"""Runs any analysis, and adds what all results must say about the data behind them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from regdesk.analyses import option
from regdesk.analyses.analysis import Analysis, Suggesting, columns_in, columns_used, options_of
from regdesk.analyses.common.data_notices import failed_formulas, notice_of
from regdesk.analyses.common.quoting import with_questions_quoted
from regdesk.analyses.hypotheses.page import with_hypotheses, without_wording
from regdesk.analyses.model_kinds import check_kind_suits
from regdesk.analyses.reports import own_results
from regdesk.analyses.scope import WHOLE, Scope, narrowed
from regdesk.analyses.validation import objection, still_needed
from regdesk.data.dataset import Dataset, rows_by_reason
from regdesk.data.findings import findings_for
from regdesk.data.phrases import counted, row_list
from regdesk.data.repeats import once_per_case
from regdesk.results.actions import Action, Redirection
from regdesk.results.blocks import (
    Block,
    CaseCount,
    Controls,
    Fold,
    Level,
    Notice,
    OpenQuestion,
    Role,
    Text,
    Unreported,
)
from regdesk.results.table import Table
from regdesk.stages import Run
from regdesk.work import Refusal

_REFUSED = "refused"
_MOST_HINTS_ON_TOP = 1


def run_analysis(
    analysis: Analysis, data: Dataset, run: Run | None = None, scope: Scope = WHOLE
) -> tuple[Block, ...]:
    """The results. If there can be none, the first block is a notice that says why."""
    if prompt := still_needed(analysis):
        starters = analysis.starters(data) if isinstance(analysis, Suggesting) else ()
        return (Notice(_REFUSED, prompt, Level.INFO, starters, is_fact=True),)
    run = run or Run()
    # The scope's own condition stands in the title.
    asides = [Text(f"set aside {i}", line, Role.ASIDE) for i, line in enumerate(set_aside(data))]
    try:
        data = run.cached(narrowed, data, scope) if scope != WHOLE else data
    except Refusal as refusal:
        return (refusal_notice(str(refusal)),)
    data = once_per_case(data, (*columns_used(analysis), *scope.dividing))
    warnings, hints = _about_the_data(analysis, data, scope)
    try:
        check_kind_suits(analysis, data)
        if wrong := objection(analysis, data):
            raise Refusal(wrong)
        results = [*_results(without_wording(analysis), data, scope, run)]
        if columns_used(analysis):  # A note is the user's own words.
            results = with_questions_quoted(results, data)
        blocks = with_hypotheses(analysis, results)
    except Refusal as refusal:
        offers = refusal.actions if isinstance(refusal, Redirection) else ()
        refused = with_questions_quoted([refusal_notice(str(refusal), offers)], data)
        return (*refused, *warnings, *hints)
    if not columns_used(analysis):
        return tuple(blocks)
    # A model that has tried the repair of a finding says more about it, under the same key.
    own = {block.key for block in blocks}
    warnings, hints = ([n for n in found if n.key not in own] for found in (warnings, hints))
    top = next((i + 1 for i, block in enumerate(blocks) if isinstance(block, CaseCount)), 0)
    # A survey gives a hint for every item, and those must not push the answer off the screen.
    early, late = (hints, []) if len(hints) <= _MOST_HINTS_ON_TOP else ([], hints)
    end = next((i for i, block in enumerate(blocks) if isinstance(block, Fold)), len(blocks))
    shown = [*blocks[:top], *asides, *warnings, *early, *blocks[top:end], *late]
    return tuple(_footnoted([*shown, *_follow_up(blocks), *blocks[end:]], data))


def _follow_up(blocks: Sequence[Block]) -> Iterator[Controls]:
    if any(isinstance(block, OpenQuestion) for block in blocks):
        return
    for block in blocks:
        if isinstance(block, CaseCount) and block.follow_up:
            yield Controls("follow-up", "", (), (block.follow_up,))


def _results(analysis: Analysis, data: Dataset, scope: Scope, run: Run) -> Iterable[Block]:
    if scope == WHOLE:
        return own_results(analysis, data, run)
    from regdesk.analyses.scope.page import scoped_results  # It loads the arithmetic.

    return scoped_results(analysis, data, scope, run)


def inputs_of(analysis: Analysis, data: Dataset) -> tuple[object, ...]:
    """All that the results depend on. An unused column may name the cases, or group them."""
    if not (columns_used(analysis) or isinstance(analysis, Suggesting)):
        return (analysis,)
    cases = data.filter, data.excluded, data.screening, data.weight
    return analysis, data.columns, *cases, data.design


def _about_the_data(
    analysis: Analysis, data: Dataset, scope: Scope
) -> tuple[list[Notice], list[Notice]]:
    """Warnings, and mere hints, about the columns that the analysis uses."""
    used = [column for column in columns_used(analysis) if column in data]
    idle = {
        column
        for name, declared in options_of(analysis).items()
        if _needs_no_hint_on_type(declared)
        for column in columns_in(declared, getattr(analysis, name))
    }
    # Nor is it of use for the items behind a computed variable: the formula needs them as amounts.
    idle |= {column.id for column in data.columns if column.id not in used}
    findings = findings_for(data, [*used, *scope.dividing], idle) if used else []
    warnings = [*(notice_of(f) for f in findings if f.serious), *failed_formulas(data, used)]
    warnings = [replace(warning, reported=Unreported.IN_OPENING) for warning in warnings]
    hints = [notice_of(f) for f in findings if not f.serious]
    return with_questions_quoted(warnings, data), with_questions_quoted(hints, data)


def _needs_no_hint_on_type(declared: option.Option) -> bool:
    """Some boxes treat every type alike. And a weight or a total can only be an amount."""
    if not isinstance(declared, option.Variable | option.Variables):
        return False
    if declared.accepts is option.Accepts.NUMBERS:
        return isinstance(declared, option.Variable) and not declared.required
    return declared.accepts is option.Accepts.ANYTHING


def refusal_notice(message: str, offers: tuple[Action, ...] = ()) -> Notice:
    return Notice(
        _REFUSED, message, Level.PROBLEM, offers, reported=Unreported.NO_RESULTS, is_fact=True
    )


def refusal_in(blocks: tuple[Block, ...]) -> str:
    """Why an analysis gave no results; empty if it gave some."""
    first = blocks[0] if blocks else None
    return str(first.words) if isinstance(first, Notice) and first.key == _REFUSED else ""


def set_aside(data: Dataset) -> list[str]:
    """The filter and the exclusions by hand, with the user's reasons."""
    lines = [f"Filter: only cases where {data.filter.description}."] if data.filter else []
    if by_reason := rows_by_reason(data.excluded_by_hand):
        groups = (
            row_list(rows, most=20) + (f" ({reason})" if reason else "")
            for reason, rows in by_reason.items()
        )
        lines.append(f"Excluded: {'; '.join(groups)}.")
    return lines


def _footnoted(blocks: Iterable[Block], data: Dataset) -> Iterable[Block]:
    """A table that is copied by itself must still say which cases it leaves out."""
    notes = [f"Only cases where {data.filter.description}."] if data.filter else []
    if screened := int(data.screened.sum()):
        notes.append(f"{screened:,} screened out.")
    if rows := sorted(data.excluded_by_hand):
        notes.append(f"{counted(len(rows), 'case')} excluded ({row_list(rows)}).")
    for block in blocks:
        if notes and isinstance(block, Table):
            block = replace(block, notes=(*block.notes, " ".join(notes)))
        yield block
