"""How format-1.regdesk was made: python -m tests.project.file.make_format_1

That file stands for the projects that users have saved. If a change breaks its test, mend the
reader; do not make the file again.
"""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from regdesk.analyses.catalogue import BY_NAME
from regdesk.data import edits
from regdesk.data.column import Kind, MissingCodes
from regdesk.models.terms import Method, Term, TermBlock
from regdesk.project.figures import AxisEdits, FigureEdits
from regdesk.project.file import save_project
from regdesk.project.project import Item, Project
from tests.tables import dataset

PATH = Path(__file__).with_name("format-1.regdesk")
NAME, AGE, SCORE, GROUP, RATING, VISIT, WEIGHT, STRAY, GONE, ROOT, BAND = range(11)


def data():
    """Simulated, by arithmetic that is exact on every machine."""
    n = np.arange(40)
    plain = dataset(
        Name=[f"Zoë “{row}”" for row in n],
        Q1=np.where(n == 3, -99, 18 + n * 7 % 41),
        Score=n * 7 % 41 / 4 + n % 3 + n * n % 11 / 8,
        Group=["Control", "Drug", "Talk", "Drug", "Control", "refused", "Talk", "Control"] * 5,
        Rating=np.where(n == 8, 98, n % 3 + 1),
        Visit=19_000 + n * 1.5,
        Weight=n % 2 + 1,
        Stray=[0.1, "n/a", None, -1e-300] * 10,
        Gone=n,
    )
    settings = {
        NAME: {"kind": Kind.TEXT},
        AGE: {"label": "Age in years", "missing_codes": MissingCodes((-99.0,)), "decimals": 1},
        GROUP: {
            "order": ("Talk", "Control"),
            "missing_codes": MissingCodes(words=("refused",)),
            "value_labels": {"Drug": "Tablets"},
        },
        RATING: {
            "kind": Kind.ORDINAL,
            "value_labels": {1.0: "Low", 3.0: "High"},
            "missing_codes": MissingCodes(ranges=((97.0, math.inf),)),
        },
        VISIT: {"kind": Kind.DATE},
        STRAY: {"kind": Kind.SCALE, "settled": frozenset({"stray:n/a"})},
    }
    made = edits.replace_column(plain, *(replace(plain[id_], **s) for id_, s in settings.items()))
    made = edits.rename(replace(made, source="survey.xlsx"), AGE, "Age")
    made = edits.add_computed(made, "Root", "SQRT(Age - 20)")
    made = edits.add_computed(made, "Band", "CUT(Root, 3, 5)")
    made = edits.set_filter(
        edits.delete_columns(made, {GONE}), 'Visit > "2022-01-08" AND Score < 12'
    )
    return edits.exclude_rows(edits.exclude_rows(made, [10, 20], "withdrew"), [30])


def project():
    blocks = (
        TermBlock((Term((AGE,)), Term((GROUP,), "Control"))),
        TermBlock((Term((AGE, AGE)), Term((AGE, GROUP))), Method.STEPWISE),
    )
    case = ((AGE, 30.5), (GROUP, "Talk"))
    analyses = [
        ("regression", {"dependent": SCORE, "blocks": (TermBlock((Term((AGE,)),)),)}),
        (
            "regression",
            {
                "dependent": SCORE,
                "blocks": blocks,
                "weights": WEIGHT,
                "case_label": NAME,
                "robust": True,
                "confidence": 90.0,
                "seed": 7,
                "without": (1, 2),
                "residual_kind": "raw",
                "new_case": (case,),
                "kept_cases": (case, case),
            },
        ),
        ("two-variables", {"y": SCORE, "x": ROOT, "group": GROUP, "at": 2.5}),
        ("correlation", {"variables": (AGE, SCORE), "controls": (RATING,), "spearman": True}),
        ("crosstabs", {"rows": GROUP, "columns": BAND, "frequency": WEIGHT}),
        ("descriptives", {"variables": (SCORE, STRAY), "group": GROUP}),
        ("note", {"heading": "Résumé", "text": "One line.\n<b>Another</b> & more."}),
        ("descriptives", {"variables": (GONE,)}),
    ]
    items = [Item(n, BY_NAME[name](**options)) for n, (name, options) in enumerate(analyses, 1)]
    titles = {"plot cook": FigureEdits("Influence", AxisEdits("Participant"), AxisEdits("D"))}
    items[0] = replace(items[0], title="Main model", figure_edits=titles)
    return Project(data(), tuple(items))


if __name__ == "__main__":
    save_project(project(), PATH)
