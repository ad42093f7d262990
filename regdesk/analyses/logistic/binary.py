"""The page of an outcome with two values: SPSS's tables, its calibration and its ROC curve."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import bounded, p_words
from regdesk.analyses.generalized.page import column, presentation
from regdesk.analyses.generalized.plots import bin_points, likelihood_cases
from regdesk.analyses.logistic import TableOptions, tables
from regdesk.analyses.modelling.checks.cases import CaseColumn
from regdesk.analyses.modelling.checks.caveats import reported_test
from regdesk.analyses.modelling.checks.sentences import CheckLine
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.families.categorical import CALIBRATION, LogisticModel
from regdesk.models.families.likelihood import LikelihoodCases
from regdesk.models.model import Model
from regdesk.results.blocks import Block, Fold, Panel
from regdesk.results.figure import Axis, Figure, Line, Plot, Points, Segments, Tone
from regdesk.results.table import Heading
from regdesk.results.wording import Form, say
from regdesk.stats.linear.checks.result import CheckResult, Verdict
from regdesk.work import Checkpoint

_DIAGONAL = Line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), dashed=True, colour=Tone.GUIDE)


def _results(
    model: Model, fitted: LogisticModel, shown: TableOptions, checkpoint: Checkpoint
) -> FamilyResults:
    steps = tables.steps_of(fitted)
    for step in steps:
        checkpoint(0)
        _ = step.ranking  # Slow and cached, so made here, where the user can cancel.
    summary = tables.model_summary(steps)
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
        tables=tables.main_tables(steps, summary, model.conclusions.confidence),
        equation=equation_words(model.predicting.fitted, f"Log odds of {fitted.event}"),
        reading=tables.ODDS,
        asked=(tables.classification(steps, shown.cut), figures, *opening),
        folded=(Fold("hosmer fold", "Hosmer and Lemeshow test"), *tables.hosmer_lemeshow(steps)),
        methods=() if model.inference.imputations else (area,),
    )


def _calibration(diagnosis: Diagnosis, result: CheckResult) -> CheckLine:
    if result.verdict is Verdict.NOT_CHECKED:
        return CheckLine("The predicted chances take too few values to test.")
    meaning = "The event happens about as often as the model predicts."
    if result.fails:
        meaning = (
            "The predicted chances are too high for some groups of cases and too low for others. A "
            "curve, an interaction or a predictor may be missing."
        )
    evidence = say("Hosmer-Lemeshow {p}", p=p_words(result.p))
    caveat = "The predicted probabilities were poorly calibrated."
    figures = reported_test("Hosmer-Lemeshow test of fit", result, result.detail)
    figure = _calibration_figure(likelihood_cases(diagnosis).fitted)
    return CheckLine(
        meaning, evidence, caveat, figure=figure, assumption="calibration", figures=figures
    )


def columns(cases: LikelihoodCases[LogisticModel]) -> Iterator[CaseColumn]:
    fitted, chance = cases.fitted, cases.means[0]
    sign, own = np.where(fitted.codes, 1.0, -1.0), cases.own.clip(1e-300)
    predicted = Heading("Predicted", form=Form.BOUNDED)
    yield column("PRED", f"Predicted Probability of {fitted.event}", chance, predicted)
    yield column("RESID", "Observed less Predicted Probability", fitted.codes - chance)
    pearson = sign * np.sqrt((1 - own) / own)
    yield column("ZRESID", "Pearson Residual", pearson, Heading("ZResid"))
    deviance, leverage = sign * np.sqrt(-2 * np.log(own)), cases.leverage
    studentized = deviance / np.sqrt(np.where(leverage < 1, 1 - leverage, np.nan))
    yield column("SRESID", "Studentized Residual", studentized, Heading("SResid"))
    yield column("DEV", "Deviance Residual", deviance)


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


PRESENTATION = presentation(_results, columns, {CALIBRATION: _calibration})
