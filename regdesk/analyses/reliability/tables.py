"""SPSS's tables of a scale, and the plot of its items."""

import math

import numpy as np

from regdesk.analyses.common.evidence import interval_headings
from regdesk.analyses.reliability.consistency import Consistency
from regdesk.results.figure import Axis, Bars, Figure, Plot, Rule, Tone
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form

WEAK_ITEM = 0.3
"""The usual least for a corrected item-total correlation."""

_ITEMS = Heading("N of Items", form=Form.COUNT)
_MEAN, _SD = Heading("Mean", form=Form.ESTIMATE), Heading("Std. Deviation", form=Form.ESTIMATE)


def reliability_statistics(found: Consistency) -> Table:
    alpha: Value = found.covariance.alpha
    if found.covariance.alpha < 0:
        alpha = Noted(
            found.covariance.alpha, "Negative because the items' average covariance is negative."
        )
    cells: dict[Heading, Value] = {
        Heading("Cronbach's Alpha", form=Form.BOUNDED): alpha,
        Heading("Cronbach's Alpha Based on Standardized Items", form=Form.BOUNDED): (
            found.covariance.standardized_alpha
        ),
        Heading("McDonald's Omega", form=Form.BOUNDED): Noted(found.omega, _omega_note(found)),
        _ITEMS: found.covariance.k,
    }
    return Table("reliability", "Reliability Statistics", (), tuple(cells), (Row((), cells),))


def _omega_note(found: Consistency) -> str:
    if found.covariance.k == 2:
        return "Omega needs three items. For two, standardized alpha is Spearman-Brown's figure."
    if not found.factor:
        return "There is no omega where items repeat each other exactly, or outnumber the cases."
    note = "From one common factor, fitted by maximum likelihood."
    if found.factor.is_heywood:
        note += " The fit leaves one item with no error at all, so do not rely on it."
    return note


def intervals(found: Consistency) -> Table:
    estimate = Heading("Point Estimate", form=Form.BOUNDED)
    headings = (estimate, *interval_headings(found.confidence, Form.BOUNDED))
    figures = {
        "Cronbach's Alpha": (found.covariance.alpha, *found.alpha_interval),
        "McDonald's Omega": (found.omega, *found.omega_interval),
    }
    rows = tuple(
        Row((name,), dict(zip(headings, own, strict=True))) for name, own in figures.items()
    )
    return Table("intervals", "Reliability Intervals", ("",), headings, rows)


def item_total_statistics(found: Consistency) -> Table:
    items = found.covariance
    columns = {
        Heading("Scale Mean if Item Deleted", form=Form.ESTIMATE): items.means.sum() - items.means,
        Heading("Scale Variance if Item Deleted", form=Form.ESTIMATE): items.variances_if_deleted,
        Heading("Corrected Item-Total Correlation", form=Form.BOUNDED): (
            items.item_total_correlations
        ),
        Heading("Squared Multiple Correlation", form=Form.BOUNDED): (
            items.squared_multiple_correlations
        ),
        Heading("Cronbach's Alpha if Item Deleted", form=Form.BOUNDED): items.alphas_if_deleted,
    }
    rows = tuple(
        Row((item.name,), {heading: float(values[i]) for heading, values in columns.items()})
        for i, item in enumerate(found.scale.columns)
    )
    title, notes = "Item-Total Statistics", _reversal_notes(found)
    return Table("item-total", title, ("",), tuple(columns), rows, notes=notes, sortable=True)


def _reversal_notes(found: Consistency) -> tuple[str, ...]:
    names = [column.name for column in found.scale.reversed_columns]
    return (f"Reversed: {', '.join(names)}.",) if names else ()


def item_statistics(found: Consistency) -> Table:
    items, n = found.covariance, Heading("N", form=Form.COUNT)
    loading = Heading("Factor Loading", form=Form.BOUNDED)
    loadings = found.factor.loadings if found.factor else np.full(items.k, np.nan)
    rows = tuple(
        Row((c.name,), {_MEAN: items.means[i], _SD: items.sds[i], n: items.n, loading: loadings[i]})
        for i, c in enumerate(found.scale.columns)
    )
    headings = (_MEAN, _SD, n, loading)
    return Table("items", "Item Statistics", ("",), headings, rows, notes=_reversal_notes(found))


def scale_statistics(found: Consistency) -> Table:
    variance = max(float(found.covariance.matrix.sum()), 0.0)
    cells = {
        _MEAN: float(found.covariance.means.sum()),
        Heading("Variance", form=Form.ESTIMATE): variance,
        _SD: math.sqrt(variance),
        _ITEMS: found.covariance.k,
    }
    notes = ("Of the sum of the items.",)
    return Table("scale", "Scale Statistics", (), tuple(cells), (Row((), cells),), notes=notes)


def item_figure(found: Consistency) -> Figure:
    def build() -> Plot:
        r = np.nan_to_num(found.covariance.item_total_correlations)
        places = np.arange(float(len(r)))
        camps = ((r >= 0, Tone.DATA), (r < 0, Tone.ALERT))
        bars = (Bars(places[own], r[own], 0.6, colour=tone) for own, tone in camps if own.any())
        rules = Rule(0, colour=Tone.GUIDE), Rule(WEAK_ITEM, dashed=True, colour=Tone.FIT)
        up = Axis("Correlation with the other items", limits=(min(r.min() - 0.1, 0), 1))
        names = (item.column.name + " (reversed)" * item.is_reversed for item in found.scale.items)
        return Plot(Axis("Item", tuple(names)), up, (*bars, *rules))

    caption = "A good item reaches the dashed line at .30. One below 0 runs against the others."
    return Figure("item plot", "How Each Item Fits the Scale", build, caption)
