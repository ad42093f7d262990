"""The worked examples on the simulated trial: imputation, a mixed ANOVA and a mixed model."""

from dataclasses import replace

from regdesk.analyses.analysis import Analysis
from regdesk.analyses.compare import Compare
from regdesk.analyses.missing import MissingValues
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.regression import Regression
from regdesk.data.dataset import Dataset
from regdesk.data.stacking import stacked, stacking_of
from regdesk.models.terms import Term, TermBlock

CREDIT = "Simulated data: 150 invented patients. They show nothing about real therapy."


def imputing(data: Dataset) -> list[Analysis]:
    _, therapy, _, first, *between, last = (column.id for column in data.columns)
    block = TermBlock((Term((therapy,), "Waiting list"), Term((first,))))
    return [
        MissingValues((therapy, first, *between, last)),
        Regression(last, (block,), impute=True, auxiliary=tuple(between)),
    ]


def before_and_after(data: Dataset) -> list[Analysis]:
    _, therapy, _, first, _, middle, _, last = (column.id for column in data.columns)
    return [
        Compare(group=(therapy,), repeated=(first, middle, last)),
        Compare((last,), (therapy,), covariates=(first,)),
    ]


def week_by_week(data: Dataset) -> Dataset:
    plan = stacking_of(data.columns[3:])
    return stacked(data, replace(plan, measures=(("Depression", plan.measures[0][1]),)))


def growth(data: Dataset) -> list[Analysis]:
    patient, therapy, _, week, depression = (column.id for column in data.columns)
    terms = Term((week,)), Term((therapy,), "Waiting list"), Term((week, therapy))
    return [Mixed(depression, (TermBlock(terms),), group=patient, slope=week)]
