"""Correlations among cases that are not separate: each is tested as a regression's slope."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from regdesk.analyses.common.association import Retested
from regdesk.analyses.correlation import Correlation
from regdesk.analyses.correlation.matrices import Matrix
from regdesk.analyses.correlation.measures import Measure, both_present
from regdesk.analyses.modelling.retests import fit_for_claims, with_scores
from regdesk.data.cells import Rows
from regdesk.data.dataset import Dataset
from regdesk.models.families.linear import LeastSquares
from regdesk.models.model import Model
from regdesk.models.proposals import may_have_a_design
from regdesk.models.terms import Specification
from regdesk.stages import Run
from regdesk.stats.correlation import IndexPair
from regdesk.stats.dependence import rounded_ranks
from regdesk.work import Checkpoint, Refusal, stage

_FEWEST_TRIED, _CELLS_TRIED = 3, 3_000_000
"""Each try reads the whole file. In a large one, a design shows in nearly any pair."""


@dataclass(frozen=True, eq=False)
class Slopes:
    """The regressions of each later variable on an earlier one."""

    options: Correlation
    data: Dataset
    measures: Sequence[Measure]
    rows: Rows

    def telling_model(self, checkpoint: Checkpoint) -> Model | None:
        """Find one that shows a design. Each variable is tried with its neighbour in the list."""
        used = {*self.options.variables, *self.options.controls}
        pairs = list(pairwise(range(len(self.measures))))
        most = max(_FEWEST_TRIED, _CELLS_TRIED // (len(self.rows) * len(self.data.columns)))
        for pair in pairs[: most if may_have_a_design(self.data, self.rows, used) else 1]:
            model = self._model(pair, bool(self.options.controls), False, checkpoint)
            if model and model.vcov_choice.needed.is_by_design:
                return model
        return None

    def retested(self, matrix: Matrix, telling: Model, checkpoint: Checkpoint) -> Matrix:
        settled = replace(self, data=telling.vcov_choice.study.imposed_on(self.data))
        pairs = dict(matrix.pairs)
        for done, pair in enumerate(tested := matrix.tested()):
            share = stage(checkpoint, done / len(tested), done / len(tested))
            model = settled._model(pair, bool(matrix.partials), matrix.method.is_ranked, share)
            pairs[pair] = Retested.of(pairs[pair], model, telling)
        return replace(matrix, pairs=pairs)

    def _model(
        self, pair: IndexPair, is_partial: bool, is_ranked: bool, checkpoint: Checkpoint
    ) -> Model | None:
        x, y = (self.measures[index] for index in pair)
        both = both_present(x, y)
        rows, controls = self.rows[both], self.options.controls if is_partial else ()
        scores = {measure.column: measure.values[both] for measure in (x, y)}
        held = (self.data[column] for column in controls if is_ranked)
        scores |= {column: column.values[rows] for column in held if not column.is_category}
        data = self.data
        for column, values in scores.items():
            data = with_scores(data, column, rows, rounded_ranks(values) if is_ranked else values)
        spec = Specification.of(y.column.id, x.column.id, *controls)
        spec = replace(spec, needed=() if is_partial else self.options.controls)
        with suppress(Refusal):
            errors = self.options.errors()
            return fit_for_claims(LeastSquares(), spec, data, errors, Run(checkpoint))
        return None
