"""How often a regression opens with a question, in a folder of CSV files.

    python -m tests.benchmarks.needless_questions FOLDER

Each file gets one model: an outcome and up to three predictors, drawn at random, in the family that
the Regression button would choose. Every question is printed, to be judged by the file's notes.
"""

import random
import sys
from collections import Counter
from pathlib import Path

from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.model_kinds import few_categories, suited_kind
from regdesk.analyses.modelling.questions import question_about
from regdesk.analyses.modelling.staging import fitted_model
from regdesk.analyses.reports import report_module
from regdesk.data.column import Kind
from regdesk.files.reading import read_file
from regdesk.models.terms import Specification
from regdesk.stages import Run
from regdesk.work import Refusal


def random_model(path):
    data, draw = read_file(path).data, random.Random(path.name)
    usable = [c for c in data.columns if c.kind is not Kind.DATE and c.missing.mean() < 0.5]
    usable = [c for c in usable if not c.is_category or 1 < len(few_categories(c)) <= 10]
    outcomes = [c for c in usable if suited_kind(c) in ("regression", "logistic")]
    if not outcomes or len(usable) < 2:
        raise Refusal("Nothing to model.")
    outcome = draw.choice(outcomes)
    usable.remove(outcome)
    predictors = draw.sample(usable, min(3, len(usable)))
    blocks = Specification.of(outcome.id, *(column.id for column in predictors)).blocks
    options = BY_NAME[suited_kind(outcome)](outcome.id, blocks)
    family = report_module(type(options)).family_of(options)
    return fitted_model(family, options.specification(), options, data, Run())[0]


def main(folder):
    asked = Counter()
    for path in sorted(Path(folder).glob("*.csv")):
        try:
            model = random_model(path)
        except Refusal:
            continue
        asked["models"] += 1
        if question := question_about(model, Run()):
            asked[type(question).__name__] += 1
            names = [model.frame.data[column].name for column in model.frame.column_ids]
            print(type(question).__name__, path.stem, question.column.name, names, sep="\t")
    print(dict(asked))


if __name__ == "__main__":
    main(sys.argv[1])
