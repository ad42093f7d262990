"""Each diagnostic plot under its title, with a line on what good looks like."""

from collections.abc import Iterator
from functools import partial

from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.regression.diagnostics import influence_plots, normal_plots, residual_plots
from regdesk.analyses.regression.diagnostics.examination import Examination
from regdesk.results.blocks import Panel
from regdesk.results.figure import Figure
from regdesk.stats.linear.checks.finding import Pattern
from regdesk.stats.linear.checks.residuals import Check

MOST_OF_A_KIND = 24
_SINGLE = {
    "residuals": (
        "Residuals by predicted value",
        residual_plots.against_predicted,
        "Good: an even, shapeless band around zero.",
    ),
    "qq": ("Normal Q-Q", normal_plots.normal_qq, "Good: the points keep near the line."),
    "cook": (
        "Cook's distance by case",
        influence_plots.cooks_by_case,
        "Good: no spike towers over the rest or nears 1.",
    ),
    "leverage": (
        "Residuals by leverage",
        influence_plots.against_leverage,
        "Good: no point alone in a right-hand corner.",
    ),
    "scale": ("Scale-location", residual_plots.scale_location, "Good: the trend is level."),
    "order": (
        "Residuals in row order",
        residual_plots.against_order,
        "Good: no drift, waves or long runs on one side.",
    ),
    "histogram": (
        "Histogram of residuals",
        normal_plots.histogram,
        "Good: one roughly symmetric hump, like the curve.",
    ),
    "pp": (
        "Normal P-P",
        normal_plots.normal_pp,
        "Good: the points follow the diagonal.",
    ),
    "observed": (
        "Observed by predicted",
        residual_plots.observed_against_predicted,
        "Good: an even scatter along the line.",
    ),
}
_FOR_CHECK = {
    Check.LINEARITY: "residuals",
    Check.VARIANCE: "scale",
    Check.NORMALITY: "qq",
    Check.INDEPENDENCE: "order",
    Check.OUTLIERS: "residuals",
    Check.INFLUENCE: "cook",
}


def panels(exam: Examination) -> Iterator[Panel]:
    options, model = exam.options, exam.model
    has_residuals = not model.fit.perfect
    chosen = [key for key in _SINGLE if getattr(options, f"plot_{key}")]
    singles = [_single(key, exam) for key in chosen if has_residuals or key == "observed"]
    yield from _panel("plots", "Diagnostic plots", singles)
    if options.plot_predictors and has_residuals:
        figures = [_by_variable(exam, variable) for variable in model.variables]
        yield from _panel("predictor plots", "Residuals by each predictor", figures)
    if options.plot_partial:
        figures = [_partial(exam, column) for column in range(model.fit.k)]
        yield from _panel("partial plots", "Partial regression plots", figures)
    if options.plot_dfbetas and has_residuals:
        figures = [_dfbetas(exam, coefficient) for coefficient in range(model.fit.parameters)]
        yield from _panel("dfbetas plots", "DFBETAS", figures)


def figure_for(check: Check, exam: Examination) -> Figure | None:
    """The plot that best shows what a check found."""
    finding = exam.found[check]
    if check is Check.MULTICOLLINEARITY and finding.pattern is not Pattern.CANNOT_FAIL:
        build = partial(influence_plots.predictor_correlations, exam)
        caption = "Good: pale squares away from the diagonal."
        return Figure("plot overlap", "Correlations among the predictors", build, caption)
    if check not in _FOR_CHECK or exam.model.fit.perfect:
        return None
    if finding.pattern in (Pattern.FIXES_SLOPE, Pattern.ALONE_IN_GROUP):
        return _single("observed", exam)
    if finding.fails and finding.sources:
        return _by_variable(exam, exam.model.variables[finding.sources[0]])
    return _single(_FOR_CHECK[check], exam)


def _panel(key: str, title: str, figures: list[Figure]) -> Iterator[Panel]:
    if len(figures) > MOST_OF_A_KIND:
        title += f" (the first {MOST_OF_A_KIND} of {len(figures):,})"
    if figures:
        yield Panel(key, title, tuple(figures[:MOST_OF_A_KIND]))


def _single(key: str, exam: Examination) -> Figure:
    title, build, caption = _SINGLE[key]
    if key == "cook" and (exam.model.cases.leverage >= 1).any():
        caption += " A case with a leverage of 1 has no distance, and is not drawn."
    return Figure(f"plot {key}", title, partial(build, exam), caption)


def _by_variable(exam: Examination, variable: ModelVariable) -> Figure:
    good = "an equal spread in each group" if variable.is_category else "a level, even band"
    return Figure(
        f"plot residuals {variable.column.id}",
        f"Residuals by {variable.name}",
        partial(residual_plots.against_variable, exam, variable),
        f"Good: {good}.",
    )


def _partial(exam: Examination, column: int) -> Figure:
    return Figure(
        f"plot partial {exam.model.predictors[column].name}",
        f"Partial regression: {exam.model.predictors[column].name}",
        partial(residual_plots.partial_regression, exam, column),
        "Good: the whole cloud sets the slope, not a few points.",
    )


def _dfbetas(exam: Examination, coefficient: int) -> Figure:
    label = exam.model.last.labels[coefficient]
    build = partial(influence_plots.dfbetas, exam, coefficient)
    return Figure(f"plot dfbetas {label}", f"DFBETAS: {label}", build, "Good: none nears ±1.")
