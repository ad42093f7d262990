"""Runs the diagnostics of a small model, and reads them back."""

from regdesk.analyses.regression import Regression
from regdesk.analyses.reports import own_results
from regdesk.bundled import resource
from regdesk.data.edits import name_cases_by
from regdesk.files.reading import read_file
from regdesk.models.terms import Term, TermBlock
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.blocks import Notice, figures_in
from regdesk.results.figure import Points
from regdesk.stages import Run

KINDS = ("predictors", "order", "scale", "histogram", "pp", "observed", "partial", "dfbetas")
ALL_PLOTS = {f"plot_{kind}": True for kind in KINDS}


def spoken(words):
    return plain(words, Style()).replace("\xa0", " ")


def _read(cell):
    return spoken(cell) if isinstance(cell, tuple) else getattr(cell, "value", cell)


class Diagnosed:
    def __init__(self, data, options, run=None):
        self.data, self.options = data, options
        self.blocks = {block.key: block for block in own_results(options, data, run or Run())}
        figures = figures_in(self.blocks.values())
        self.figures = {figure.title: figure for figure in figures if figure.key.startswith("plot")}

    def row(self, table, label):
        return next(row for row in self.blocks[table].rows if row.labels[-1] == label)

    def cells(self, table, label):
        cells = self.row(table, label).cells
        return {heading.key: _read(cell) for heading, cell in cells.items()}

    def flags(self):
        """The verdicts that are not OK."""
        labels = (row.labels[0] for row in self.blocks["checks"].rows)
        verdicts = {label: self.cells("checks", label)["Verdict"] for label in labels}
        return {label: verdict for label, verdict in verdicts.items() if verdict != "OK"}

    def offers(self, check):
        return {action.label: action for action in self.row("checks", check).actions}

    def said(self, key):
        return spoken(self.blocks[key].words)

    @property
    def findings(self):
        return [block for block in self.blocks.values() if isinstance(block, Notice)]

    @property
    def advice(self):
        return [advice.kind for advice in self.blocks["claims"].advice]

    def strip(self):
        """The badges that are not OK."""
        return {b.label: b.verdict for b in self.blocks["verdicts"].badges if b.verdict != "OK"}

    def points(self, title):
        return next(la for la in self.figures[title].build().layers if isinstance(la, Points))


def diagnosed(data, outcome="y", predictors=("x",), **options):
    terms = tuple(Term((data.named(name).id,)) for name in predictors)
    return Diagnosed(data, Regression(data.named(outcome).id, (TermBlock(terms),), **options))


def study(data=None, **options):
    data = data or name_cases_by(read_file(resource("samples", "study.xlsx")).data, 0)
    return diagnosed(data, "Wellbeing", ("Age", "Sleep (hours)", "Stress", "Therapy"), **options)
