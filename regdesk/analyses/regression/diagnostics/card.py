"""The Assumption Checks table, and its worst finding for the top of the results."""

from collections.abc import Iterator
from dataclasses import dataclass

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.regression.diagnostics.examination import Examination
from regdesk.analyses.regression.diagnostics.figures import figure_for
from regdesk.analyses.regression.diagnostics.fixes import fixes_for
from regdesk.analyses.regression.diagnostics.sentences import caveat, explain, likely_cause
from regdesk.analyses.regression.diagnostics.verdict_statistics import statistic_behind
from regdesk.results.actions import Action, ShowFigure
from regdesk.results.blocks import Level, Notice
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Number, Words, joined, say
from regdesk.stats.linear.checks.finding import Pattern, Verdict
from regdesk.stats.linear.checks.residuals import Check
from regdesk.stats.linear.checks.unusual import r_squared_without

VERDICT = Heading("Verdict", verdicts=True)
EVIDENCE, MEANING = Heading("Evidence"), Heading("What it means")
_BY_URGENCY = (
    Check.CASES,
    Check.LINEARITY,
    Check.INFLUENCE,
    Check.VARIANCE,
    Check.OUTLIERS,
    Check.INDEPENDENCE,
    Check.MULTICOLLINEARITY,
    Check.NORMALITY,
)
_ALLOWED_FOR = {
    Check.VARIANCE: "The spread is unequal, and the robust errors allow for that.",
    Check.INDEPENDENCE: "The cases are not independent, and the standard errors allow for that.",
    Check.NORMALITY: "The residuals are not normal; the bootstrap intervals allow for that.",
}


@dataclass(frozen=True)
class Caveat:
    """A failed check, in a sentence for the write-up."""

    check: str
    words: Words


def assumption_checks(exam: Examination) -> Table:
    rows = []
    for check, finding in exam.found.items():
        cells: dict[Heading, Value] = {VERDICT: finding.verdict.value}
        if figure := statistic_behind(check, finding):
            cells[EVIDENCE] = figure
        cells[MEANING] = _meaning(check, exam)
        rows.append(Row((check.value,), cells, actions=_actions(check, exam)))
    note = (
        "A verdict needs both evidence beyond chance and a departure large enough to matter. Each "
        "p is corrected for the number of cases or predictors looked at."
    )
    notes = [note]
    if len(exam.model.steps) > 1:
        notes.append(f"These checks, and the plots, are of model {exam.model.last.number}.")
    headings = (VERDICT, EVIDENCE, MEANING)
    return Table("checks", "Assumption Checks", ("",), headings, tuple(rows), notes=tuple(notes))


def worst_finding(exam: Examination) -> Iterator[Notice]:
    if not (checks := _open_failures(exam)):
        return
    check, finding = checks[0], exam.found[checks[0]]
    words = joined(_meaning(check, exam), _effect_of_case(check, exam))
    if others := [other.value.lower() for other in checks[1:]]:
        words = joined(words, f"The checks below also flag: {', '.join(others)}.")
    level = Level.PROBLEM if finding.verdict is Verdict.PROBLEM else Level.WARNING
    yield Notice("worst check", words, level, _actions(check, exam))


def caveats(exam: Examination) -> Iterator[Caveat]:
    for check in _open_failures(exam):
        finding = exam.found[check]
        words = caveat(check, finding, exam.names)
        yield Caveat(check.value, words)


def _open_failures(exam: Examination) -> list[Check]:
    """Worst first, without those that are remedied or only repeat another's finding."""
    found = exam.found
    failures = [
        check
        for check in _BY_URGENCY
        if check in found and found[check].fails
        if not found[check].blamed and not exam.allowed_for(check)
    ]
    if {Check.INFLUENCE, Check.OUTLIERS} <= set(failures):
        milder = min(Check.OUTLIERS, Check.INFLUENCE, key=lambda c: _is_problem(c, exam))
        if set(found[Check.OUTLIERS].cases) == set(found[Check.INFLUENCE].cases):
            failures.remove(milder)
    return sorted(failures, key=lambda c: (bool(likely_cause(c, found)), not _is_problem(c, exam)))


def _is_problem(check: Check, exam: Examination) -> bool:
    return exam.found[check].verdict is Verdict.PROBLEM


def _meaning(check: Check, exam: Examination) -> str:
    finding = exam.found[check]
    if finding.fails and not finding.blamed and exam.allowed_for(check):
        return _ALLOWED_FOR[check]
    sentence = explain(check, exam.found, exam.names, exam.model.fit.n)
    if check is Check.MULTICOLLINEARITY and any(t.is_product for t in exam.model.terms):
        return f"{sentence} Powers and interactions are not counted: their overlap is harmless."
    return sentence


def _effect_of_case(check: Check, exam: Examination) -> Words:
    finding, model = exam.found[check], exam.model
    if finding.pattern not in (Pattern.PULLS, Pattern.FAR) or len(finding.cases) > 1:
        return ""
    pull = say("Its Cook's *D* is {d}.", d=Number(finding.size)) if check is Check.INFLUENCE else ""
    without = r_squared_without(model.cases, finding.cases[0])
    if not abs(without - model.fit.r_squared) >= 0.01:
        return pull
    change = say(
        "Without it, *R*² would be {without} instead of {now}.",
        without=bounded(without),
        now=bounded(model.fit.r_squared),
    )
    return joined(pull, change)


def _actions(check: Check, exam: Examination) -> tuple[Action, ...]:
    figure = figure_for(check, exam)
    return (*fixes_for(check, exam), *([ShowFigure("See the plot", figure)] if figure else []))
