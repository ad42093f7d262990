"""A diagnosis as blocks: its problems, the strip of verdicts and the card, all in step."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from regdesk.analyses.modelling.checks.problems import ProblemWords, describe
from regdesk.analyses.modelling.checks.reported import caveats_of, checked_in
from regdesk.analyses.modelling.checks.sentences import CheckLine
from regdesk.claims import Remedy
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.problems import FailedCheck, Problem
from regdesk.results.actions import Action, ShowFigure
from regdesk.results.blocks import Badge, Block, Level, Notice, Pending, Unreported
from regdesk.results.checked import Checked
from regdesk.results.figure import Figure
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, Number, Words, as_opening, joined, say
from regdesk.stats.linear.checks.result import PROBLEM, Check, Pattern, Verdict

VERDICT = Heading("Verdict", verdicts=True)
EVIDENCE, MEANING = Heading("Evidence"), Heading("What it means")
CARD = "checks"
_SMALL_P = "With this many cases, even a departure too slight to matter has a small *p*."

Lines = Mapping[str, CheckLine]


@dataclass(frozen=True)
class CheckBlocks:
    """What a diagnosis puts on the page."""

    problems: tuple[Block, ...] = ()
    """Right under the answer. In a hurried run it may hold a Pending."""
    badges: tuple[Badge, ...] = ()
    lead_plots: tuple[Figure, ...] = ()
    """The residuals and influence, to stand beside the fit."""
    in_view: tuple[Block, ...] = ()
    """To stand with the family's tables."""
    checks: tuple[Block, ...] = ()
    """The card and the unusual cases, which fold away."""
    plots: tuple[Block, ...] = ()
    further: tuple[Block, ...] = ()
    """More sections, each opening with its own Fold."""
    caveats: tuple[Words, ...] = ()
    """What the checks left open, as sentences for the write-up."""
    checked: tuple[Checked, ...] = ()
    remedies: tuple[Remedy, ...] = ()


def with_card(blocks: CheckBlocks, diagnosis: Diagnosis, own: Lines) -> CheckBlocks:
    """`own` has a line for each of the diagnosis's results."""
    said = {problem: _words(problem, diagnosis, own) for problem in diagnosis.problems}
    lines = {check: _in_step(check, diagnosis, own, said) for check in diagnosis.verdicts}
    notices = (_notice(p, words, diagnosis, lines) for p, words in said.items() if words.what)
    return replace(
        blocks,
        problems=(Pending("advice", "Trying fixes…"),)
        if diagnosis.found is None
        else tuple(notices),
        badges=tuple(_badges(diagnosis, lines)),
        checks=(card(diagnosis, lines), *blocks.checks),
        caveats=tuple(filter(None, caveats_of(diagnosis, own, said))),
        checked=(checked_in(diagnosis, own),),
        remedies=diagnosis.remedies,
    )


def card(diagnosis: Diagnosis, lines: Lines) -> Table:
    notes = [
        "A verdict needs both evidence beyond chance and a departure large enough to matter. Each "
        "p is corrected for the number of cases or predictors looked at."
    ]
    if diagnosis.model.checked.earlier:
        notes.append("These checks, and the plots, are of the last model.")
    rows = tuple(_row(check, diagnosis, line) for check, line in lines.items())
    return Table(
        CARD, "Assumption Checks", ("",), (VERDICT, EVIDENCE, MEANING), rows, notes=tuple(notes)
    )


def _words(problem: Problem, diagnosis: Diagnosis, lines: Lines) -> ProblemWords:
    if not isinstance(problem, FailedCheck):
        return describe(problem, diagnosis)
    line = lines[problem.check]
    key = line.key or problem.check.lower()
    return ProblemWords(key, line.meaning, "", line.caveat, line.actions)


def _in_step(
    check: str, diagnosis: Diagnosis, lines: Lines, said: Mapping[Problem, ProblemWords]
) -> CheckLine:
    """Let a check's line say which problem it belongs to."""
    line = lines.get(check) or CheckLine("")
    fails = check in lines and diagnosis.results[check].fails
    if own := [words for problem, words in said.items() if problem.shows_in == check]:
        is_own_figure = fails or check in (Check.OUTLIERS, Check.INFLUENCE, Check.LEAKAGE)
        evidence = line.evidence if is_own_figure else "Found by trying fixes"
        meaning = joined(*(words.what for words in own))
        return replace(line, meaning=meaning, evidence=evidence, actions=own[0].actions)
    cause = next((problem for problem in said if check in problem.explains), None)
    if not (cause and fails):
        return line
    if not cause.shows_in:
        return replace(line, actions=said[cause].actions)
    meaning = joined(line.meaning, "This has the same cause as the finding at the top.")
    return replace(line, meaning=meaning, actions=())


def _notice(problem: Problem, words: ProblemWords, diagnosis: Diagnosis, lines: Lines) -> Notice:
    own = [check for check in lines if check == problem.shows_in]
    own += [check for check in lines if check in problem.explains and diagnosis.fails(check)]
    is_grave = any(diagnosis.verdicts[check] is Verdict.PROBLEM for check in own)
    plots = [action for check in own for action in _plot_button(lines[check])]
    level = Level.PROBLEM if is_grave else Level.WARNING
    return Notice(
        words.key,
        joined(as_opening(words.what), words.remedy),
        level,
        (*words.actions, *plots[:1]),
        reported=Unreported.IN_WRITE_UP,
        is_fact=words.is_fact,
    )


def _badges(diagnosis: Diagnosis, lines: Lines) -> Iterator[Badge]:
    """A check that no data could have failed earns no tick."""
    for check, line in lines.items():
        verdict, result = diagnosis.verdicts[check], diagnosis.results.get(check)
        if not (verdict is Verdict.OK and result and result.pattern is Pattern.CANNOT_FAIL):
            yield Badge(str(check), verdict.value, line.meaning, CARD)


def _passes_with_small_p(check: str, diagnosis: Diagnosis, line: CheckLine) -> bool:
    """Any other pattern gives its own reason, and a p that is not shown needs none."""
    shows_p = any(isinstance(part, Number) and part.form is Form.P for part in line.evidence)
    if diagnosis.verdicts[check] is not Verdict.OK or not shows_p:
        return False
    result = diagnosis.results[check]
    is_plain = result.pattern in (Pattern.SLIGHT, Pattern.NONE) and not result.blamed
    return is_plain and result.p < PROBLEM


def _row(check: str, diagnosis: Diagnosis, line: CheckLine) -> Row:
    meaning = line.meaning
    if _passes_with_small_p(check, diagnosis, line):
        meaning = joined(meaning, say(_SMALL_P))
    cells = {VERDICT: diagnosis.verdicts[check].value, EVIDENCE: line.evidence, MEANING: meaning}
    filled = {heading: words for heading, words in cells.items() if words}
    return Row((str(check),), filled, actions=(*line.actions, *_plot_button(line)))


def _plot_button(line: CheckLine) -> tuple[Action, ...]:
    return (ShowFigure("See the plot", line.figure),) if line.figure else ()
