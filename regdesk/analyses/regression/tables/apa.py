"""One APA 7 table for all the steps of a linear regression, with every figure of each."""

from collections.abc import Iterator

from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.headings import B, cells, error_notes, used
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.words.phrasing import statistic_words
from regdesk.analyses.regression.model import LinearModel
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, Number, joined, say
from regdesk.stats.linear.inference import part_correlations

SE, P = Heading("SE", form=Form.ESTIMATE), Heading("p", form=Form.P)
BETA, SR2 = Heading("β", form=Form.BOUNDED), Heading("sr²", form=Form.BOUNDED)
R2, R2_CHANGE = Heading("R²", form=Form.BOUNDED), Heading("ΔR²", form=Form.BOUNDED)


def apa_table(model: Model) -> Table:
    last, fitted = model.conclusions, model.trusted
    spanner = f"{last.confidence:g}% CI for B"
    ends = Heading("LL", spanner, Form.ESTIMATE), Heading("UL", spanner, Form.ESTIMATE)
    steps = [*(Conclusions(each, last.confidence) for each in fitted.earlier), last]
    rows, before = [], 0.0
    for number, step in enumerate(steps, 1):
        r_squared, outer = (
            step.fitted.r_squared or 0.0,
            (f"Step {number}",) if fitted.earlier else (),
        )
        whole = {R2: r_squared, R2_CHANGE: r_squared - before} if outer else {R2: r_squared}
        for place, (label, row) in enumerate(_lines(step, ends)):
            rows.append(Row((*outer, label), row if place else row | whole))
        before = r_squared
    tests = (
        say("Step {n}{test}.", n=str(n), test=statistic_words(change.test, "Δ" * (n > 1)))
        for n, change in enumerate(last.changes, 1)
    )
    note = joined(
        say("*N* = {n}.", n=Number(round(fitted.frame.design.n, 6), Form.COUNT)),
        say("CI = confidence interval; *LL* = lower limit; *UL* = upper limit;"),
        say("*sr*² = squared semipartial correlation."),
        "Lower terms are stated at the means of the others." if last.is_restated else "",
        *error_notes(fitted),
        *(tests if last.claims else ()),
    )
    return Table(
        "apa table",
        f"Regression Results for {fitted.frame.outcome.name}",
        ("Step", "Predictor") if fitted.earlier else ("Predictor",),
        used((B, *ends, SE, BETA, P, SR2, R2, R2_CHANGE), rows),
        tuple(rows),
        notes=(note,),
        apa=True,
    )


def _lines(
    step: Conclusions, ends: tuple[Heading, Heading]
) -> Iterator[tuple[str, dict[Heading, float]]]:
    fitted, found = step.fitted, step.effects
    lines = zip(found.values, *step.limits, found.errors, found.p, strict=True)
    shares = {}
    if isinstance(fitted, LinearModel) and not step.is_restated:
        shares = dict(zip(fitted.predictors, part_correlations(fitted.fit) ** 2, strict=True))
    for parameter, scaling, line in zip(fitted.parameters, step.betas, lines, strict=True):
        row = cells((B, *ends, SE, P), *line) if step.claims else {B: float(line[0])}
        if parameter.predictor in shares:
            row[SR2] = float(shares[parameter.predictor])
        if parameter.predictor:
            yield parameter.label, row | {BETA: float(line[0] * scaling)}
        elif not step.is_restated:
            yield "Constant", row
