"""The residuals beside a normal distribution: histogram, P-P and Q-Q."""

import numpy as np

from regdesk.analyses.common.charts import histogram_bars, normal_curve
from regdesk.analyses.regression.diagnostics.case_plots import (
    case_points,
    diagonal,
    plot_of,
    studentized,
)
from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.results.figure import Axis, Band, Plot, Tone
from regdesk.stats.describe import Tally
from regdesk.stats.distributions import normal_below, normal_quantile
from regdesk.stats.linear.checks.quantiles import normal_envelope, plotting_positions


def histogram(exhibit: Exhibit) -> Plot:
    tally = Tally.of(exhibit.model.cases.standardized, exhibit.model.fit.design.frequencies)
    edges = tally.bin_edges()
    bars = histogram_bars(edges, tally.counts_in(edges))
    curve = normal_curve(tally.mean, tally.sd or 1.0, tally.n * bars.width, "Normal curve")
    return plot_of(
        exhibit, Axis("Standardized residual"), Axis("Frequency", whole=True), bars, curve
    )


def normal_pp(exhibit: Exhibit) -> Plot:
    """As SPSS draws it: the standardized residuals are not standardized again."""
    residuals = exhibit.model.cases.standardized
    observed = plotting_positions(residuals, exhibit.model.fit.design.frequencies)
    points = case_points(exhibit, observed, normal_below(residuals), np.abs(residuals))
    axes = Axis("Observed Cum Prob"), Axis("Expected Cum Prob")
    return plot_of(exhibit, *axes, diagonal(0, 1), points)


def normal_qq(exhibit: Exhibit) -> Plot:
    residuals, fit = studentized(exhibit), exhibit.model.fit
    expected = normal_quantile(plotting_positions(residuals, fit.design.frequencies))
    x, low, high = normal_envelope(fit.n)
    return plot_of(
        exhibit,
        Axis("Expected if normal"),
        Axis("Studentized residual"),
        Band(x, low, high, colour=Tone.GUIDE, name="95% range by chance"),
        diagonal(x[0], x[-1]),
        case_points(exhibit, expected, residuals, np.abs(residuals)),
    )
