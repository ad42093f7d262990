"""Where to point on a plot."""

import numpy as np

from regdesk.plots.picking import selectable


def place_of(view, row):
    """Where a case's point is in the widget."""
    for cloud in selectable(view.frame.plot):
        for place in np.flatnonzero(cloud.rows == row):
            return view.frame.point(float(cloud.x[place]), float(cloud.y[place])).toPoint()
    raise LookupError(f"The plot has no point for row {row}")
