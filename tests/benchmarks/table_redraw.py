"""Times a page of ten regression tables from new results to painted pixels.

python -m tests.benchmarks.table_redraw
"""

import statistics
import time

from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from regdesk.analyses.regression import Regression
from regdesk.analyses.running import run_analysis
from regdesk.render.style import Style
from regdesk.results.table import Table
from regdesk.ui.output.table_view import TableView
from tests.render.test_glossary import GROUP, NOISE, SEX, A, B, Y, block, study


def ten_tables(last):
    blocks = (block(A, B), block(GROUP, last))
    analysis = Regression(Y, blocks, collinearity=True, residual_statistics=True)
    return [made for made in run_analysis(analysis, study()) if isinstance(made, Table)][:10]


def main():
    app, page = QApplication([]), QWidget()
    models = [ten_tables(SEX), ten_tables(NOISE)]
    views, column = [TableView() for _ in models[0]], QVBoxLayout(page)
    for view in views:
        column.addWidget(view)
    page.resize(830, 3200)
    page.show()
    times = []
    for tables in models * 10:
        start = time.process_time()
        for view, table in zip(views, tables, strict=True):
            view.show_table(table, Style())
        # The first round lays the page out, and the second paints it.
        app.processEvents()
        app.processEvents()
        times.append((time.process_time() - start) * 1000)
    print(f"First {times[0]:.0f} ms, median {statistics.median(times):.0f} ms CPU")


if __name__ == "__main__":
    main()
