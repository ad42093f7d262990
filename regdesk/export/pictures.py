"""Figures as sharp images, at the sizes that they take on a page."""

from regdesk.results.figure import Plot

DPI = 300
FULL_WIDTH = 6.2
"""In inches: what both A4 and US Letter leave between their margins."""


def picture_size(across: int = 1) -> tuple[float, float]:
    """The width and height in inches of one of `across` figures that stand side by side."""
    return FULL_WIDTH / across, 3.9 if across == 1 else FULL_WIDTH / across * 0.82


def picture(plot: Plot, title: str, across: int = 1) -> bytes:
    # Only here, so that a report without figures does not load the plotting library.
    from regdesk.plots.image import plot_png

    return plot_png(plot, title, *picture_size(across), DPI)
