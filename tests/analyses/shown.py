"""An analysis's results, read as a user or the command line would read them."""

from dataclasses import replace

from regdesk.analyses.analysis import with_options
from regdesk.analyses.running import refusal_in, run_analysis
from regdesk.render.json import report_json
from regdesk.render.style import Style
from regdesk.render.text import block_text, report_text
from regdesk.results.blocks import Report, Section, figures_in


class Shown:
    def __init__(self, analysis, data):
        self.analysis, self.data = analysis, data
        self.blocks = run_analysis(analysis, data)
        self.refusal = refusal_in(self.blocks)
        self.json = report_json(Report((Section("", self.blocks),)))

    def __getitem__(self, key):
        return {block.key: block for block in (*self.blocks, *figures_in(self.blocks))}[key]

    def __contains__(self, key):
        return any(block.key == key for block in self.blocks)

    def cells(self, title, labels):
        table = next(table for table in self.json["tables"] if table["title"] == title)
        return next(row["cells"] for row in table["rows"] if "|".join(row["labels"]) == labels)

    def says(self, key):
        return " ".join(block_text(self[key], Style()).split())

    @property
    def text(self):
        return " ".join(report_text(Report((Section("", self.blocks),)), Style()).split())

    @property
    def messages(self):
        return " ".join(" ".join(self.json["messages"]).split())

    def layers(self, key, kind):
        return [layer for layer in self[key].build().layers if isinstance(layer, kind)]

    def after(self, action):
        """The results once a SetOptions has been carried out."""
        return Shown(with_options(self.analysis, action.changes), self.data)


def changed(data, name, **settings):
    return data.with_column(replace(data.named(name), **settings))
