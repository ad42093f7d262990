"""Whether the counts are spread as the model says: overdispersion, zeros, and the whole tally."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.counts.family import CountModel, LogLinear
from regdesk.analyses.counts.options import NEGATIVE_BINOMIAL
from regdesk.analyses.generalized.checks import enough_cases
from regdesk.analyses.generalized.examination import Examination
from regdesk.analyses.generalized.report import OwnChecks
from regdesk.analyses.generalized.tables import table
from regdesk.analyses.models.advice.cause import INFLUENCE, OUTLIERS, Cause
from regdesk.analyses.models.advice.change import consequences
from regdesk.analyses.models.basis import Grounds
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.headings import cells
from regdesk.data.cells import Floats
from regdesk.results.actions import SetOptions
from regdesk.results.conclusions import Advice, Basis, Remedy
from regdesk.results.figure import Axis, Bars, Figure, Line, Plot, Points, Tone
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, Number, say
from regdesk.stats.distributions import normal_below
from regdesk.stats.linear.checks.finding import Pattern, Verdict, judged
from regdesk.work import Checkpoint

Exam = Examination[CountModel]

_DISPERSION, _ZEROS = "overdispersion", "zeros"
_NEVER = "Some cases may be unable to have the event at all"
_MOST_BARS = 12
_NOTABLE_ZEROS, _SEVERE_ZEROS = 0.02, 0.08
"""As shares of all the cases."""


@dataclass(frozen=True, eq=False)
class CountFrequencies:
    """How many cases have each count, or range of counts, and how many the model expects."""

    names: tuple[str, ...]
    observed: Floats
    expected: Floats

    @classmethod
    def of(cls, exam: Exam) -> "CountFrequencies":
        """Zero always has a bar of its own."""
        likelihood = exam.fitted.fit.likelihood
        counts, mass = likelihood.design.outcome, likelihood.mass
        top = max(int(np.quantile(counts, 0.99)), 2)
        width = -(-top // _MOST_BARS)
        highs = np.arange(0, top, width)
        names = [str(h) if width == 1 or not h else f"{h - width + 1}–{h}" for h in highs.tolist()]
        observed = np.bincount(np.searchsorted(highs, counts), mass, len(highs) + 1).astype(float)
        below = exam.fitted.distribution.totals_at_most(highs.astype(float), exam.means[0], mass)
        return cls((*names, f"{highs[-1] + 1}+"), observed, np.diff([0, *below, mass.sum()]))


def checks(exam: Exam, _checkpoint: Checkpoint) -> OwnChecks:
    fitted, tally = exam.fitted, CountFrequencies.of(exam)
    figure = Figure(
        "plot counts",
        "Observed and expected counts",
        partial(_tally_plot, fitted, tally),
        "Each dot should lie near the top of its bar. Look first at the zeros.",
    )
    nonzero = tally.observed[1:].sum()
    enough = enough_cases(fitted, nonzero, f"with {fitted.frame.outcome.name} above 0")
    results = _dispersion(fitted, figure), _zeros(exam, tally, figure)
    return OwnChecks(enough, results, (figure,), folded=(_tally_table(fitted, tally),))


def _dispersion(fitted: CountModel, figure: Figure) -> CheckResult:
    test = fitted.overdispersion
    evidence = say("Negative binomial against Poisson: {p}", p=p_words(test.p / 2))
    verdict, meaning = Verdict.OK, "The counts vary no more than the model allows."
    if fitted.is_overdispersed and fitted.is_poisson:
        verdict, meaning = Verdict.LOOK, "The counts vary more than a Poisson model allows."
    elif fitted.is_overdispersed:
        meaning = (
            "The counts vary more than Poisson's would, and the negative binomial allows that."
        )
    label = "Overdispersion"
    return CheckResult(
        _DISPERSION, label, verdict, meaning, evidence, "Spread", figure=figure, allowed_for=True
    )


def _zeros(exam: Exam, tally: CountFrequencies, figure: Figure) -> CheckResult:
    seen, due, n = tally.observed[0], tally.expected[0], tally.observed.sum()
    z = (abs(seen - due) - 0.5) / np.sqrt(max(due * (1 - due / n), 0.25) * exam.inflation)
    share = abs(seen - due) / n
    p = 2 * float(normal_below(-z))
    verdict = judged(p, share > _NOTABLE_ZEROS, share > _SEVERE_ZEROS, Pattern.NONE)[0]
    evidence = say(
        "{seen} zeros; {due} expected",
        seen=Number(seen, Form.COUNT, 0),
        due=Number(due, Form.COUNT, 0),
    )
    result = partial(CheckResult, _ZEROS, "Zeros", verdict, badge="Spread", figure=figure)
    if verdict is Verdict.OK:
        return result("There are about as many zeros as the model expects.", evidence)
    way, why = ("more", _NEVER) if seen > due else ("fewer", "Zeros may have gone unrecorded")
    meaning = (
        f"There are {way} zeros than the model expects. {why}. The ratios still describe the mean "
        "count."
    )
    return result(meaning, evidence, caveat=f"There were {way} zeros than the model expected.")


def causes(exam: Exam, found: OwnChecks, checkpoint: Checkpoint) -> list[Cause]:
    """Only a Poisson model that the user asked for can be overdispersed."""
    fitted, model = exam.fitted, exam.model
    if not found.results[0].fails:
        return []
    family = LogLinear(NEGATIVE_BINOMIAL, fitted.exposure.id if fitted.exposure else None)
    grounds = Grounds() if model.grounds.basis is Basis.ROBUST else model.grounds
    after = replace(model, family=family, grounds=grounds).refit(fitted.frame, checkpoint)
    effect = consequences(model.conclusions, after) or "no conclusion would change"
    gain = f"{fitted.overdispersion.chi_square - 2:,.0f}"
    words = say(
        "A negative binomial model fits these counts better (AIC lower by {gain}). With it, "
        "{effect}.",
        gain=gain,
        effect=effect,
    )
    action = SetOptions("Use the negative binomial", {"distribution": NEGATIVE_BINOMIAL})
    explains = frozenset({_DISPERSION, _ZEROS, OUTLIERS, INFLUENCE})
    cause = Cause(_DISPERSION, words, (action,), (Advice(Remedy.FAMILY),), explains)
    return [replace(cause, reported="The counts varied more than a Poisson model allows.")]


def _tally_table(fitted: CountModel, tally: CountFrequencies) -> Table:
    headings = Heading("Observed", form=Form.COUNT), Heading("Expected", decimals=1)
    lines = zip(tally.names, tally.observed, tally.expected, strict=True)
    rows = [Row((name,), cells(headings, *figures)) for name, *figures in lines]
    return table(fitted, "Observed and Expected Counts", headings, rows)


def _tally_plot(fitted: CountModel, tally: CountFrequencies) -> Plot:
    x = np.arange(float(len(tally.names)))
    layers = (
        Bars(x, tally.observed, 0.8, name="Observed"),
        Line(x, tally.expected, colour=Tone.FIT),
        Points(x, tally.expected, colour=Tone.FIT, name="Expected"),
    )
    return Plot(Axis(fitted.frame.outcome.name, tally.names), Axis("Cases", whole=True), layers)
