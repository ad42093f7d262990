"""A model's checks on the page: the findings, the strip and the card, all in step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from regdesk.analyses.models.advice.cause import (
    CODES,
    CONFOUNDER,
    FAMILY,
    INFLUENCE,
    LEAKAGE,
    NORMALITY,
    OUTLIERS,
    OVERLAP,
    SHAPE,
    SPREAD,
    Cause,
    in_order,
)
from regdesk.analyses.models.advice.overlap import overlap_of, overlap_sentence
from regdesk.analyses.models.diagnosis import Diagnosis
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.model import Model
from regdesk.data.phrases import listed
from regdesk.results.actions import Action, ShowFigure
from regdesk.results.blocks import Badge, Block, Level, Notice, Pending
from regdesk.results.conclusions import Advice
from regdesk.results.figure import Figure
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Number, Words, joined, say
from regdesk.stats.linear.checks import predictors
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict

VERDICT = Heading("Verdict", verdicts=True)
EVIDENCE, MEANING = Heading("Evidence"), Heading("What it means")
CARD = "checks"
_WORST_FIRST = (Verdict.PROBLEM, Verdict.LOOK, Verdict.OK, Verdict.NOT_CHECKED)
_MOST_FINDINGS, _MOST_KINDS = 3, 4
_PREDICTORS = "Predictors"
_FURTHER_CHECKS = {
    FAMILY: ("Kind of outcome", "Shape"),
    CODES: ("Amounts and categories", _PREDICTORS),
    CONFOUNDER: ("Variables left out", _PREDICTORS),
    LEAKAGE: ("Separate measures", _PREDICTORS),
}


@dataclass(frozen=True)
class CheckResult:
    key: str
    label: str
    verdict: Verdict
    meaning: Words
    evidence: Words = ""
    badge: str = ""
    """Its word in the strip, if that is not its label. Checks may share one."""
    actions: tuple[Action, ...] = ()
    figure: Figure | None = None
    caveat: Words = ""
    """For the write-up, if it fails: in the past tense."""
    advice: Advice | None = None
    """Listed if it gets a finding of its own."""
    allowed_for: bool = False
    """The conclusions' basis, or another check's finding, already deals with it."""

    @property
    def fails(self) -> bool:
        return self.verdict in (Verdict.LOOK, Verdict.PROBLEM)


def diagnosis_of(
    model: Model, results: Sequence[CheckResult], causes: Sequence[Cause] | None
) -> Diagnosis:
    """Without `causes`, as in a hurried run, the findings are left for later."""
    results = [_deferred(result, causes or ()) for result in results]
    found = [] if causes is None else _kept([*causes, *_unexplained(results, causes)])
    results = in_step(results, found)
    explained = {key for cause in found for key in (*cause.explains, cause.shows_in)}
    left = (r.caveat for r in results if r.fails and not (r.allowed_for or r.key in explained))
    notices: list[Block] = [_notice(cause, results) for cause in found if cause.words]
    basis = Cause("basis", "", advice=model.grounds.advice)
    return Diagnosis(
        findings=tuple(notices) if causes is not None else (Pending("advice", "Trying fixes…"),),
        badges=tuple(_badges(results)),
        checks=(_card(model, results),),
        caveats=tuple(filter(None, (*(cause.reported or cause.caveat for cause in found), *left))),
        advice=tuple(advice for cause in in_order([*found, basis]) for advice in cause.advice),
    )


def in_step(results: Sequence[CheckResult], causes: Sequence[Cause]) -> list[CheckResult]:
    """Each check says which finding it belongs to, and none is OK that a finding contradicts."""
    shown = {cause.shows_in for cause in causes} - {result.key for result in results}
    further = (
        CheckResult(key, label, Verdict.OK, "", badge=badge)
        for key, (label, badge) in _FURTHER_CHECKS.items()
        if key in shown
    )
    grave = {result.key for result in results if result.verdict is Verdict.PROBLEM}
    return [_beside(result, causes, grave) for result in (*results, *further)]


def _beside(result: CheckResult, causes: Sequence[Cause], grave: set[str]) -> CheckResult:
    """One cause makes one Problem at most, in the check that it shows in."""
    if own := [cause for cause in causes if cause.shows_in == result.key]:
        is_grave = any(c.foremost or c.grave or grave & {result.key, *c.explains} for c in own)
        is_own_figure = result.fails or result.key in (OUTLIERS, INFLUENCE, LEAKAGE)
        return replace(
            result,
            verdict=Verdict.PROBLEM if is_grave else Verdict.LOOK,
            evidence=result.evidence if is_own_figure else "Found by trying fixes",
            meaning=joined(*(cause.caveat for cause in own)),
            actions=own[0].actions,
        )
    cause = next((cause for cause in causes if result.key in cause.explains), None)
    if not (cause and result.fails):
        return result
    if not cause.shows_in:
        return replace(result, actions=cause.actions)
    meaning = joined(result.meaning, "This has the same cause as the finding at the top.")
    return replace(result, verdict=Verdict.LOOK, meaning=meaning, actions=())


def _deferred(result: CheckResult, causes: Sequence[Cause]) -> CheckResult:
    """The residuals will be others once the model is mended, so they get no finding yet."""
    waiting = {SHAPE: (NORMALITY,), CONFOUNDER: (NORMALITY, SPREAD)}
    waits = any(result.key in waiting.get(cause.shows_in, ()) for cause in causes)
    is_open = not any(result.key in (*cause.explains, cause.shows_in) for cause in causes)
    if waits and is_open and result.verdict is Verdict.PROBLEM:
        return replace(result, verdict=Verdict.LOOK)
    return result


def _unexplained(results: Sequence[CheckResult], causes: Sequence[Cause]) -> Iterator[Cause]:
    """A Problem always gets a finding, even where no fix was found for it."""
    explained = {key for cause in causes for key in cause.explains}
    for result in results:
        dealt_with = result.allowed_for or result.key in explained
        if result.verdict is Verdict.PROBLEM and not dealt_with:
            advice = (result.advice,) if result.advice else ()
            own = frozenset({result.key})
            yield Cause(result.key, result.meaning, result.actions, advice, own, result.caveat)


def _kept(causes: Sequence[Cause]) -> list[Cause]:
    """The most important few. The others come up again once these are seen to."""
    kept: list[Cause] = []
    for cause in in_order(causes)[:_MOST_FINDINGS]:
        if kept and len({a.kind for each in (*kept, cause) for a in each.advice}) > _MOST_KINDS:
            break
        kept.append(cause)
    return kept


def _notice(cause: Cause, results: Sequence[CheckResult]) -> Notice:
    own = [r for r in results if r.key == cause.shows_in]
    own += [r for r in results if r.key in cause.explains and r.fails]
    grave = any(result.verdict is Verdict.PROBLEM for result in own)
    figures = [ShowFigure("See the plot", r.figure) for r in own if r.figure]
    level = Level.PROBLEM if grave else Level.WARNING
    return Notice(cause.key, cause.words, level, (*cause.actions, *figures[:1]))


def _badges(results: Sequence[CheckResult]) -> Iterator[Badge]:
    for word in dict.fromkeys(result.badge or result.label for result in results):
        own = (result for result in results if (result.badge or result.label) == word)
        worst = min(own, key=lambda result: _WORST_FIRST.index(result.verdict))
        yield Badge(word, worst.verdict.value, worst.meaning, CARD)


def _card(model: Model, results: Sequence[CheckResult]) -> Table:
    notes = [
        "A verdict needs both evidence beyond chance and a departure large enough to matter. Each "
        "p is corrected for the number of cases or predictors looked at."
    ]
    if model.checked.earlier:
        notes.append("These checks, and the plots, are of the last model.")
    headings, rows = (VERDICT, EVIDENCE, MEANING), tuple(map(_row, results))
    return Table(CARD, "Assumption Checks", ("",), headings, rows, notes=tuple(notes))


def _row(result: CheckResult) -> Row:
    cells: dict[Heading, Value] = {VERDICT: result.verdict.value}
    if result.evidence:
        cells[EVIDENCE] = result.evidence
    cells[MEANING] = result.meaning
    plot = (ShowFigure("See the plot", result.figure),) if result.figure else ()
    return Row((result.label,), cells, actions=(*result.actions, *plot))


def overlap_check(fitted: Fitted) -> CheckResult:
    found = overlap_of(fitted)
    evidence = say("Largest VIF {vif}", vif=Number(found.size)) if found.size >= 1 else ""
    result = CheckResult(
        OVERLAP,
        "Multicollinearity",
        found.verdict,
        _on_overlap(found, fitted),
        evidence,
        _PREDICTORS,
        caveat="Some predictors overlapped, which made their separate slopes less precise.",
    )
    if any(term.is_product for term in fitted.terms):
        aside = (
            "Powers and interactions are not counted here. They raise the VIFs in Coefficients, "
            "as a product always overlaps with its parts, but that does no harm."
        )
        result = replace(result, meaning=joined(result.meaning, aside))
    elif any(len(places) > 1 for places in fitted.terms.values()) and found.size >= 1:
        aside = "A category counts once here, so its dummies have other VIFs in Coefficients."
        result = replace(result, meaning=joined(result.meaning, aside))
    if repeats := [fitted.frame.predictors[j].name for j, of in fitted.aliased.items() if of]:
        names = listed(repeats, most=3)
        left_out = f"Left out for only repeating other predictors: {names}."
        reported = f"The model left out {names}, which only repeated other predictors."
        rest = result.meaning if found.fails else "The others do not overlap much."
        verdict = found.verdict if found.fails else Verdict.LOOK
        meaning = joined(left_out, rest)
        result = replace(result, verdict=verdict, meaning=meaning, caveat=reported)
    return result


def _on_overlap(found: Diagnostic, fitted: Fitted) -> str:
    if found.pattern is Pattern.CANNOT_FAIL:
        return "It takes two predictors to overlap."
    if not found.fails:
        if found.size >= predictors.NOTABLE:
            return "The predictors overlap, as any would by chance among so few cases."
        return "Each predictor brings information of its own."
    overlap = overlap_sentence(found, fitted)
    if fitted.frame.design.n / found.size > predictors.AMPLE:
        return f"{overlap}, though this many cases can still tell their slopes apart."
    return f"{overlap}, so their separate slopes are imprecise."
