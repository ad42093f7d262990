"""What can be done about a failed check, as actions that the window turns into buttons."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.models.variables import ModelVariable, two_valued
from regdesk.analyses.option import Method, Term, TermBlock
from regdesk.analyses.regression.diagnostics.examination import Examination
from regdesk.analyses.regression.diagnostics.sentences import in_sentence, likely_cause
from regdesk.data.column import Kind
from regdesk.results.actions import Action, SetOptions, ShowRows
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern
from regdesk.stats.linear.checks.residuals import Check
from regdesk.stats.linear.checks.unusual import STRAYS

_HELPED_BY_A_LOG = (Pattern.WIDENS, Pattern.RIGHT_SKEW, Pattern.BEND)
_WORTH_A_BOOTSTRAP = 20_000
"""With more cases it takes long, and gives the intervals that are already shown."""
_WORTH_A_LOG = 3
"""Unless the largest outcome is this many times the smallest, a logarithm is nearly a line."""


def fixes_for(check: Check, exam: Examination) -> tuple[Action, ...]:
    finding = exam.found[check]
    if not finding.fails or exam.allowed_for(check):
        return ()
    if finding.cases:
        return tuple(_for_cases(finding, exam))
    if likely_cause(check, exam.found):
        return ()
    return (*_for_model(check, finding, exam), *_logarithm(finding, exam))


def _for_cases(finding: Diagnostic, exam: Examination) -> Iterator[Action]:
    rows = tuple(int(exam.model.frame.rows[place]) for place in finding.cases)
    one = len(rows) == 1
    if len(rows) <= STRAYS and set(rows) != set(exam.options.without):
        which = in_sentence(exam.model.frame.case_name(rows[0])) if one else "these cases"
        yield SetOptions(f"Compare without {which}", {"without": tuple(sorted(rows))})
    yield ShowRows("Show its row" if one else "Show their rows", rows)


def _for_model(check: Check, finding: Diagnostic, exam: Examination) -> Iterator[Action]:
    if finding.pattern is Pattern.OFF_ORIGIN:
        yield SetOptions("Include the constant", {"intercept": True})
    elif check is Check.LINEARITY and finding.sources:
        yield from _powers(exam, exam.model.variables[finding.sources[0]], int(finding.second))
    elif check is Check.VARIANCE:
        yield SetOptions("Use robust errors", {"robust": True})
    elif check is Check.NORMALITY and exam.model.fit.n <= _WORTH_A_BOOTSTRAP:
        yield SetOptions("Bootstrap", {"bootstrap": True})
    elif check is Check.MULTICOLLINEARITY:
        yield _removal(exam, exam.model.variables[finding.sources[0]])


def _removal(exam: Examination, variable: ModelVariable) -> Action:
    left = (block.without(variable.column.id) for block in exam.model.frame.spec.blocks)
    blocks = tuple(block for block in left if block.terms)
    return SetOptions(f"Take out {variable.name}", {"blocks": blocks})


def _powers(exam: Examination, variable: ModelVariable, highest: int) -> Iterator[Action]:
    """Adds each power that is lacking, right after the lower ones."""
    column, blocks = variable.column.id, list(exam.model.frame.spec.blocks)
    present = {term.columns for block in blocks for term in block.terms}
    lacking = [power for power in range(2, highest + 1) if (column,) * power not in present]
    added = tuple(Term((column,) * power) for power in lacking)
    if not added:
        return
    places = [
        (number, place + 1)
        for number, block in enumerate(blocks)
        for place, term in enumerate(block.terms)
        if set(term.columns) == {column}
    ]
    # A stepwise block might never let it in, so there it gets a block of its own.
    if places and blocks[places[-1][0]].method == Method.ENTER:
        number, place = places[-1]
        terms = blocks[number].terms
        blocks[number] = replace(blocks[number], terms=(*terms[:place], *added, *terms[place:]))
    else:
        blocks.append(TermBlock(added))
    names = " and ".join({2: "squared", 3: "cubed"}[power] for power in lacking)
    label = f"Add the {names} term{'s' * (len(added) > 1)}"
    yield SetOptions(label, {"blocks": tuple(blocks)})


def _logarithm(finding: Diagnostic, exam: Examination) -> Iterator[Action]:
    outcome, design = exam.model.frame.outcome.column, exam.model.fit.design
    values = design.outcome
    if finding.pattern not in _HELPED_BY_A_LOG or outcome.kind is Kind.DATE:
        return
    low, high, mean = values.min(), values.max(), design.mean(values)
    long_upper_tail = high - mean > 1.5 * (mean - low)
    if low < 0 or high < _WORTH_A_LOG * low or not long_upper_tail or two_valued(values):
        return
    spec = exam.model.frame.spec
    if outcome.id not in spec.logged and (low > 0 or (values == values.round()).all()):
        yield SetOptions("Log the outcome", {"logged": (*spec.logged, outcome.id)})
