"""Where to point on a plot."""

import numpy as np

from regdesk.plots.picking import cases_of


def place_of(view, row):
    """Where a case's point is in the widget."""
    for cloud, rows in cases_of(view.frame.plot):
        for place in np.flatnonzero(rows == row):
            return view.frame.point(float(cloud.x[place]), float(cloud.y[place])).toPoint()
    raise LookupError(f"The plot has no point for row {row}")
