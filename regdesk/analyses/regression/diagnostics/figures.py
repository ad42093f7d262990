"""Each diagnostic plot under its title, with a line on what it shows."""

from collections.abc import Callable, Iterator
from functools import partial

from regdesk.analyses.models.advice.cause import OVERLAP
from regdesk.analyses.regression.diagnostics import (
    captions,
    influence_plots,
    normal_plots,
    residual_plots,
)
from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.results.blocks import Panel
from regdesk.results.figure import Figure, Plot
from regdesk.results.wording import Words
from regdesk.stats.linear.checks.finding import Pattern
from regdesk.stats.linear.checks.residuals import Check

MOST_OF_A_KIND = 24
_LEADING = ("residuals", "leverage")
_SINGLE: dict[str, tuple[str, Callable[[Exhibit], Plot], Callable[[Exhibit], Words]]] = {
    "residuals": (
        "Residuals by predicted value",
        residual_plots.against_predicted,
        captions.residuals,
    ),
    "leverage": ("Residuals by leverage", influence_plots.against_leverage, captions.influence),
    "qq": ("Normal Q-Q", normal_plots.normal_qq, captions.normality),
    "cook": ("Cook's distance by case", influence_plots.cooks_by_case, captions.influence),
    "scale": ("Scale-location", residual_plots.scale_location, captions.spread),
    "order": ("Residuals in row order", residual_plots.against_order, captions.order),
    "histogram": ("Histogram of residuals", normal_plots.histogram, captions.normality),
    "pp": ("Normal P-P", normal_plots.normal_pp, captions.normality),
    "observed": (
        "Observed by predicted",
        residual_plots.observed_against_predicted,
        lambda _: "The nearer the points lie to the line, the better the model predicts.",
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


def leading(exhibit: Exhibit) -> tuple[Figure, ...]:
    return tuple(_single(key, exhibit) for key in _chosen(exhibit) if key in _LEADING)


def panels(exhibit: Exhibit) -> Iterator[Panel]:
    options, model = exhibit.options, exhibit.model
    has_residuals = not model.fit.perfect
    singles = [_single(key, exhibit) for key in _chosen(exhibit) if key not in _LEADING]
    yield from _panel("plots", "Diagnostic plots", singles)
    if options.plot_predictors and has_residuals:
        figures = [_by_variable(exhibit, number) for number in range(len(model.variables))]
        yield from _panel("predictor plots", "Residuals by each predictor", figures)
    if options.plot_partial:
        figures = [_partial(exhibit, column) for column in range(model.fit.k)]
        yield from _panel("partial plots", "Partial regression plots", figures)
    if options.plot_dfbetas and has_residuals:
        figures = [_dfbetas(exhibit, coefficient) for coefficient in range(model.fit.parameters)]
        yield from _panel("dfbetas plots", "DFBETAS", figures)


def figure_for(key: str, exhibit: Exhibit) -> Figure | None:
    """The plot that best shows what the check with this key found."""
    if key == OVERLAP and len(exhibit.model.variables) > 1:
        build = partial(influence_plots.predictor_correlations, exhibit)
        caption = "The stronger a square's colour, the more its two predictors overlap."
        return Figure("plot overlap", "Correlations among the predictors", build, caption)
    check = next((check for check in _FOR_CHECK if check.key == key), None)
    if check is None or exhibit.model.fit.perfect:
        return None
    finding = exhibit.found[check]
    if finding.pattern in (Pattern.FIXES_SLOPE, Pattern.ALONE_IN_GROUP):
        return _single("observed", exhibit)
    if finding.fails and finding.sources:
        return _by_variable(exhibit, finding.sources[0])
    return _single(_FOR_CHECK[check], exhibit)


def _chosen(exhibit: Exhibit) -> list[str]:
    drawable = ["observed"] if exhibit.model.fit.perfect else list(_SINGLE)
    return [key for key in drawable if getattr(exhibit.options, f"plot_{key}")]


def _panel(key: str, title: str, figures: list[Figure]) -> Iterator[Panel]:
    if len(figures) > MOST_OF_A_KIND:
        title += f" (the first {MOST_OF_A_KIND} of {len(figures):,})"
    if figures:
        yield Panel(key, title, tuple(figures[:MOST_OF_A_KIND]))


def _single(key: str, exhibit: Exhibit) -> Figure:
    title, build, caption = _SINGLE[key]
    said = caption(exhibit) if exhibit.found else ""
    return Figure(f"plot {key}", title, partial(build, exhibit), said)


def _by_variable(exhibit: Exhibit, number: int) -> Figure:
    variable = exhibit.model.variables[number]
    return Figure(
        f"plot residuals {variable.column.id}",
        f"Residuals by {variable.name}",
        partial(residual_plots.against_variable, exhibit, variable),
        captions.residuals(exhibit, number) if exhibit.found else "",
    )


def _partial(exhibit: Exhibit, column: int) -> Figure:
    name = exhibit.model.predictors[column].name
    return Figure(
        f"plot partial {name}",
        f"Partial regression: {name}",
        partial(residual_plots.partial_regression, exhibit, column),
        "The line's slope is this predictor's B. Points at the far left and right pull hardest.",
    )


def _dfbetas(exhibit: Exhibit, coefficient: int) -> Figure:
    label = exhibit.model.last.labels[coefficient]
    build = partial(influence_plots.dfbetas, exhibit, coefficient)
    caption = "How far each case moves this B. Beyond ±1 is a whole standard error."
    return Figure(f"plot dfbetas {label}", f"DFBETAS: {label}", build, caption)
