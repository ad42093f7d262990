"""The state of the search for causes: a sample of the cases, and the model as mended so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.models.advice.cause import CODES, Cause
from regdesk.analyses.models.model import Model
from regdesk.data.cells import Floats, Rows
from regdesk.results.conclusions import Basis
from regdesk.stats.linear.checks.subject import Source
from regdesk.stats.linear.search.candidate import Candidate
from regdesk.stats.linear.search.shape import Shape
from regdesk.work import Checkpoint

_SAMPLE = 2_000
"""Cases enough to show any departure that is large enough to matter."""
_MOST_COLUMNS = 250


@dataclass(frozen=True, eq=False)
class Inquiry:
    model: Model
    places: Rows
    """The sample, among the model's cases. A row that stands for several cases is repeated."""
    shape: Shape
    """Its sources are the model's variables, in their order."""
    failing: frozenset[str]
    """The keys of the checks that fail, and that no cause explains yet."""
    checkpoint: Checkpoint
    recheck: Callable[[Candidate], frozenset[str]] | None = None
    """The keys of the checks that another candidate fails, where the family can tell quickly."""
    causes: tuple[Cause, ...] = ()

    @property
    def clean(self) -> Candidate:
        return self.shape.model.without(self.shape.strays)

    @property
    def is_sample(self) -> bool:
        return len(self.places) >= _SAMPLE < len(self.model.checked.frame.rows)

    @property
    def is_regrouped(self) -> bool:
        """Whether the model needs other groups. Its shape is best judged once it has them."""
        return any(cause.shows_in != CODES for cause in self.causes)

    def cured_by(self, shape: Shape) -> frozenset[str]:
        """Less what would be cured by setting aside its strays, with no other change."""
        cured = self.cured_in(shape.model.without(shape.strays))
        if cured and len(shape.strays):
            cured -= self.cured_in(self.shape.model.without(shape.strays))
        return cured

    def cured_in(self, candidate: Candidate) -> frozenset[str]:
        if self.recheck is None or not self.failing:
            return frozenset()
        return self.failing - self.recheck(candidate)

    def finding(self, cause: Cause, shape: Shape) -> "Inquiry":
        failing = self.failing - cause.explains
        return replace(self, shape=shape, failing=failing, causes=(*self.causes, cause))


def opened(
    model: Model,
    outcome: Floats,
    weights: Floats | None,
    checkpoint: Checkpoint,
    including: Sequence[int] = (),
) -> Inquiry | None:
    """None if the model is too small or too large to vary. `including` are sure of a place."""
    fitted = model.checked
    places = _sample(model, including)
    if len(fitted.columns) > min(_MOST_COLUMNS, len(places) - 4):
        return None
    numbers = {variable: number for number, variable in enumerate(fitted.variables)}
    candidate = Candidate(
        outcome[places],
        tuple(Source(v.values[places] - v.centre, v.is_category) for v in fitted.variables),
        tuple(tuple(numbers[variable] for variable in term.variables) for term in fitted.terms),
        fitted.frame.spec.intercept or any(term.every_level for term in fitted.terms),
        None if weights is None else weights[places],
        is_series=model.grounds.needed.basis in (Basis.SERIAL, Basis.CLUSTERED),
    )
    if not np.isfinite(candidate.outcome).all() or not np.ptp(candidate.outcome) > 0:
        return None
    return Inquiry(model, places, Shape(candidate), frozenset(), checkpoint)


def _sample(model: Model, including: Sequence[int]) -> Rows:
    frame = model.checked.frame
    counts = frame.design.frequencies
    if counts is None or frame.spec.rescaled:
        ends, total = None, len(frame.rows)
    else:
        ends = np.cumsum(counts.round())
        total = int(ends[-1])
    cases = np.arange(min(total, _SAMPLE))
    if total > _SAMPLE:
        cases = np.sort(np.random.default_rng(0).choice(total, _SAMPLE, replace=False))
    places = cases if ends is None else np.searchsorted(ends, cases, side="right")
    return np.sort(np.r_[places, np.setdiff1d(including, places)]).astype(np.intp)
