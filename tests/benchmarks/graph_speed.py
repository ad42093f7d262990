"""Times each kind of graph on a million rows: python -m tests.benchmarks.graph_speed"""

from statistics import median
from time import process_time

import numpy as np
from PySide6.QtWidgets import QApplication

from regdesk.analyses.running import run_analysis
from regdesk.plots.prepared import prepared_plot
from regdesk.plots.view import PlotView
from regdesk.results.blocks import Alternatives, figures_in
from tests.analyses.graph.graphs import graph_of
from tests.tables import dataset

N = 1_000_000
GRAPHS = {
    "histogram": ("Score",),
    "counts": ("Arm", "Sex"),
    **dict.fromkeys(("bars", "points", "box", "violin"), ("Arm", "Score", "Sex")),
    **dict.fromkeys(("scatter", "fit", "smooth"), ("Dose", "Score", "Sex")),
    "line": ("Year", "Score", "Sex"),
}


def study():
    rng = np.random.default_rng(0)
    dose = rng.normal(size=N)
    return dataset(
        Arm=rng.choice(list("abcde"), N),
        Sex=rng.choice(["man", "woman"], N),
        Year=rng.integers(1950, 2025, N),
        Dose=dose,
        Score=dose + rng.normal(10, 1, N),
    )


def seconds(graph, data, view):
    """Processor time to make the plot and its small pictures, and then to draw it."""
    started = process_time()
    blocks = run_analysis(graph, data)
    (plot,) = map(prepared_plot, figures_in(blocks))
    for small in next(block for block in blocks if isinstance(block, Alternatives)).figures:
        prepared_plot(small)
    made = process_time()
    view.show_plot(plot)
    view.grab()
    return made - started, process_time() - made


def main():
    _app = QApplication([])
    data, view = study(), PlotView()
    view.resize(640, 400)
    for chart, names in GRAPHS.items():
        graph = graph_of(*names, data=data, chart=chart)
        making, drawing = zip(*(seconds(graph, data, view) for _ in range(3)), strict=True)
        print(
            f"{chart:10} made in {median(making):.2f} s, drawn in {1000 * median(drawing):.0f} ms"
        )


if __name__ == "__main__":
    main()
