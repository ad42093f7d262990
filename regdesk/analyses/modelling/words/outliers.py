"""Outliers, for an analysis that shows its own result without them and has no card of checks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from regdesk.analyses.modelling.words.phrasing import exclude_button, named_cases, sentence
from regdesk.analyses.modelling.words.without import KEPT_OUTLIERS
from regdesk.claims import Remedy, RemedyKind
from regdesk.data.dataset import Dataset
from regdesk.data.nouns import CASES, group_noun, row_noun
from regdesk.data.phrases import plural, row_list
from regdesk.models.model import Model
from regdesk.models.remedies.outliers import outlier_rows
from regdesk.models.sensitivity import Result, sensitivity
from regdesk.results.actions import ShowRows
from regdesk.results.blocks import Level, Notice, Unreported
from regdesk.results.wording import Words, joined, say
from regdesk.work import Checkpoint, Refusal

_DECISIVE = (
    ("Without it a conclusion changes: {rest}.", "Without them a conclusion changes: {rest}."),
    ("Without it, a conclusion changed: {rest}.", "Without them, a conclusion changed: {rest}."),
)
_HARMLESS = (
    ("Without it no conclusion changes: {rest}.", "Without them no conclusion changes: {rest}."),
    ("Without it, no conclusion changed: {rest}.", "Without them, no conclusion changed: {rest}."),
)


@dataclass(frozen=True)
class OutlierWords:
    rows: tuple[int, ...] = ()
    notices: tuple[Notice, ...] = ()
    reported: Words = ""

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return (Remedy(RemedyKind.CASES, rows=self.rows),) if self.rows else ()


def outlier_words(
    result: Result,
    models: Sequence[Model],
    rerun: Callable[[Dataset], Result],
    data: Dataset,
    brief: Callable[[Result], Words],
    checkpoint: Checkpoint,
    rows_of: Callable[[Sequence[int]], tuple[int, ...]] = tuple,
) -> OutlierWords:
    """Look for outliers in these models, and tell the analysis's result without them in `brief`.

    `rows_of` gives every row of some cases, where a case has more rows than the models show.
    """
    found = sorted({row for model in models for row in outlier_rows(model, checkpoint)})
    if not (rows := rows_of(found)):
        return OutlierWords()
    without: Words = "no test is possible"
    is_decisive = True
    with suppress(Refusal):
        shift = sensitivity(result, rerun, data, rows)
        if any(claim.is_tested for claim in shift.after.claims.values()):
            without, is_decisive = brief(shift.after), bool(shift.turned())
    cases, noun = named_cases(models[0].frame, found), row_noun(data)
    if len(rows) > len(found):
        cases = plural(len(found), "The case in {}", "The cases in {}").format(row_list(rows))
        groups = data.design.groups
        noun = group_noun(data, data[groups[0]]) if len(groups) == 1 else CASES
    notice, reported = _told(len(found), cases, noun.counted(len(found)), without, is_decisive)
    show = ShowRows(plural(len(rows), "Show its row", "Show their rows"), rows)
    return OutlierWords(rows, (replace(notice, actions=(show, exclude_button(rows))),), reported)


def _told(
    count: int, cases: Words, counted: str, without: Words, is_decisive: bool
) -> tuple[Notice, Words]:
    """For the page, which names the cases, and for the write-up, which only counts them."""
    form = partial(plural, count)
    now, then = (form(*each) for each in (_DECISIVE if is_decisive else _HARMLESS))
    far = form("{cases} lies far from the other cases.", "{cases} lie far from the other cases.")
    check = "Check for a mistake, and if there is none, report both results."
    words = joined(
        say(far, cases=cases),
        say(now, rest=without),
        check if is_decisive else "Check for a mistake.",
    )
    level = Level.PROBLEM if is_decisive else Level.WARNING
    notice = Notice("stray cases", words, level, reported=Unreported.IN_WRITE_UP)
    kept = sentence(form(*KEPT_OUTLIERS).format(who=counted, figure=""))
    return notice, joined(kept, say(then, rest=without))
