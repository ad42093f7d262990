"""For analyses whose own tests take cases as separate: the same question, put to a model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.modelling.words.changes import changed_claims
from regdesk.analyses.modelling.words.inference import vcov_notice
from regdesk.claims import Estimate
from regdesk.data.cells import Cells, Floats, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.study_design import WeightKind
from regdesk.models.model import Family, Model, fit
from regdesk.models.sensitivity import Claiming, Shift
from regdesk.models.terms import Specification, VcovRequest
from regdesk.models.weights import weight_kind
from regdesk.results.blocks import Notice
from regdesk.stages import Run

NOT_TO_BE_USED = "Not to be used: the sentences rest on the Corrected Test."


def with_scores(data: Dataset, column: Column, rows: Rows, scores: Floats) -> Dataset:
    """Return the data with a column that holds what is tested, such as ranks or differences."""
    numbers = np.full(data.row_count, np.nan)
    numbers[rows] = scores
    kind = Kind.DATE if column.kind is Kind.DATE else Kind.SCALE
    return data.with_column(Column(column.id, column.name, kind, Cells.of_numbers(numbers)))


def fit_for_claims(
    family: Family, spec: Specification, data: Dataset, errors: VcovRequest, run: Run
) -> Model:
    """Fit a model that none of SPSS's tables shows, so survey weights need not count as cases."""
    weight = data.weight if spec.frequency is None else spec.frequency
    rescaled = weight is not None and weight_kind(data, data[weight]) is WeightKind.SURVEY
    model = fit(family, replace(spec, rescaled=rescaled), data, errors, run)
    return run.cached(Model.at, model, round(100 * errors.level, 10))


def design_notice(
    model: Model | None, usual: Claiming, stated: Claiming, otherwise: str = ""
) -> Notice | None:
    """Unequal spread also moves a model off classical errors, but is no matter of design.

    `otherwise` says what changes if no single test does.
    """
    if not (model and model.vcov_choice.needed.is_by_design):
        return None
    changed = changed_claims(model, Shift(usual, stated)) or otherwise
    return vcov_notice(model, changed or "No conclusion changes.")


@dataclass(frozen=True)
class Tested:
    """The claims of an analysis that has no record of its own for them."""

    claims: Mapping[str, Estimate]
    level: float
