"""A logistic regression's results: the shared page, with its own tables, checks and plots."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import bounded, p_words
from regdesk.analyses.generalized.casewise import Statistic
from regdesk.analyses.generalized.checks import enough_in_rarest, misfit_verdict
from regdesk.analyses.generalized.examination import Examination
from regdesk.analyses.generalized.plots import bin_points
from regdesk.analyses.generalized.report import OwnChecks, Parts, likelihood_page
from regdesk.analyses.logistic import tables
from regdesk.analyses.logistic.family import LogisticModel, Logit
from regdesk.analyses.logistic.options import Logistic, TableOptions
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.page import FamilyResults
from regdesk.analyses.models.words.equation import equation_words
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Fold, Panel
from regdesk.results.conclusions import Basis
from regdesk.results.figure import Axis, Figure, Line, Plot, Points, Segments, Tone
from regdesk.results.table import Heading
from regdesk.results.wording import Form, say
from regdesk.stats.linear.checks.finding import Verdict
from regdesk.work import Checkpoint

Exam = Examination[LogisticModel]

_DIAGONAL = Line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), dashed=True, colour=Tone.GUIDE)
_ODDS = "An odds ratio is not a ratio of chances: it lies further from 1, unless the event is rare."


def report(options: Logistic, data: Dataset, run: Run) -> Iterator[Block]:
    shown = options.part(TableOptions)
    return likelihood_page(Logit(options.event), _PARTS, shown, options, data, run)


def _results(
    model: Model, fitted: LogisticModel, shown: TableOptions, checkpoint: Checkpoint
) -> FamilyResults:
    steps = [step for step in (*fitted.earlier, fitted) if isinstance(step, LogisticModel)]
    for step in steps:
        checkpoint(0)
        _ = step.ranking
    main = [tables.omnibus(steps), tables.model_summary(steps)]
    if not steps[0].separation:
        main.append(tables.variables_in(steps, model.conclusions.confidence))
    opening: tuple[Block, ...] = ()
    if shown.beginning:
        opening = (*tables.codings(fitted), *tables.beginning_block(fitted, checkpoint))
    roc = Figure(
        "plot roc",
        "ROC curve",
        partial(_roc, fitted, shown.cut),
        "The further it bows above the diagonal, the better the model tells the two apart.",
    )
    figures = Panel("classification plots", "", (roc, _calibration_figure(fitted)))
    area = say("The area under the ROC curve was {area}.", area=bounded(fitted.ranking.area))
    return FamilyResults(
        tables=tuple(main),
        equation=equation_words(model.trusted, f"Log odds of {fitted.event}"),
        reading=_ODDS,
        asked=(tables.classification(steps, shown.cut), figures, *opening),
        folded=(Fold("hosmer fold", "Hosmer and Lemeshow test"), *tables.hosmer_lemeshow(steps)),
        methods=() if model.trusted.basis is Basis.IMPUTED else (area,),
    )


def _checks(exam: Exam, _checkpoint: Checkpoint) -> OwnChecks:
    return OwnChecks(enough_in_rarest(exam.fitted), (_calibration(exam),))


def _calibration(exam: Exam) -> CheckResult:
    """Never more than a Look, since the test cannot say what is wrong."""
    test = exam.fitted.ranking.bins().hosmer_lemeshow
    result = partial(CheckResult, "calibration", "Calibration", badge="Shape")
    if not test.df1 or exam.fitted.separation:
        return result(Verdict.NOT_CHECKED, "The predicted chances take too few values to test.")
    verdict, p = misfit_verdict(exam, test)
    evidence, figure = say("Hosmer-Lemeshow {p}", p=p_words(p)), _calibration_figure(exam.fitted)
    if verdict is Verdict.OK:
        meaning = "The event happens about as often as the model predicts."
        return result(verdict, meaning, evidence, figure=figure)
    meaning = (
        "The predicted chances are too high for some groups of cases and too low for others. A "
        "curve, an interaction or a predictor may be missing."
    )
    caveat = say("The Hosmer-Lemeshow test indicated a poor fit, {p}.", p=p_words(p))
    return result(Verdict.LOOK, meaning, evidence, figure=figure, caveat=caveat)


def _statistics(exam: Exam) -> Iterator[Statistic]:
    fitted, chance = exam.fitted, exam.means[0]
    sign, own = np.where(fitted.codes, 1.0, -1.0), exam.chances[1].clip(1e-300)
    predicted = Heading("Predicted", form=Form.BOUNDED)
    yield Statistic("PRED", "PRE", f"Predicted Probability of {fitted.event}", chance, predicted)
    yield Statistic("RESID", "RES", "Observed less Predicted Probability", fitted.codes - chance)
    pearson = sign * np.sqrt((1 - own) / own)
    yield Statistic("ZRESID", "ZRE", "Pearson Residual", pearson, Heading("ZResid"))
    deviance, leverage = sign * np.sqrt(-2 * np.log(own)), exam.influence.leverage
    studentized = deviance / np.sqrt(np.where(leverage < 1, 1 - leverage, np.nan))
    yield Statistic("SRESID", "SRE", "Studentized Residual", studentized, Heading("SResid"))
    yield Statistic("DEV", "DEV", "Deviance Residual", deviance)


def _roc(fitted: LogisticModel, cut: float) -> Plot:
    counts = fitted.ranking.classification(cut)
    false, true = (counts[:, 1] / counts.sum(axis=1))[:, None]
    area = say("Area {area}", area=bounded(fitted.ranking.area))
    layers = (
        _DIAGONAL,
        Line(*fitted.ranking.roc_curve(), colour=Tone.FIT, name=area),
        Points(false, true, colour=Tone.ALERT, name="Cut value"),
    )
    return Plot(Axis("1 − Specificity", percent=True), Axis("Sensitivity", percent=True), layers)


def _calibration_figure(fitted: LogisticModel) -> Figure:
    def build() -> Plot:
        bins = fitted.ranking.bins()
        x, y, reach = bins.expected / bins.sizes, bins.observed / bins.sizes, 2 * bins.errors
        whiskers = Segments(x, (y - reach).clip(0, 1), x, (y + reach).clip(0, 1))
        ends = np.array([0, min(1.2 * max(x.max(), y.max()), 1)])
        line = Line(ends, ends, dashed=True, colour=Tone.GUIDE)
        axes = Axis("Predicted chance", percent=True), Axis("Observed share", percent=True)
        return Plot(*axes, (line, whiskers, bin_points(fitted, x, y, bins.members)))

    caption = "Each dot is about a tenth of the cases. Its bar should reach the diagonal."
    return Figure("plot calibration", "Calibration", build, caption)


_PARTS = Parts(_results, _checks, _statistics)
