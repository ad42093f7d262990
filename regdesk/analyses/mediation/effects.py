"""The paths together with the bootstrapped indirect effects."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from regdesk.analyses.mediation import Mediation
from regdesk.analyses.mediation.paths import Equations, equations_of
from regdesk.data.dataset import Dataset
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.results.model_set import ReportedTerm
from regdesk.stats.mediation import IndirectEffects, Resampled, indirect_effects
from regdesk.work import Checkpoint, Refusal

TOTAL = "Total"
_LEAST_USABLE = 0.5


@dataclass(frozen=True)
class Indirect:
    column: int
    """Which of X's."""
    mediator: int | None
    """None for the total of several."""
    estimate: float
    se: float
    low: float
    high: float

    @property
    def reported(self) -> ReportedTerm:
        return ReportedTerm(self.estimate, self.se, None, self.low, self.high)

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False)
class Effects:
    equations: Equations
    bootstrap: IndirectEffects
    confidence: float
    seed: int

    @property
    def level(self) -> float:
        return self.confidence / 100

    @property
    def resamples(self) -> int:
        """Those that could be used."""
        return len(self.bootstrap.raw.draws)

    @cached_property
    def raw(self) -> list[Indirect]:
        return list(self._listed(self.bootstrap.raw))

    @cached_property
    def standardized(self) -> list[Indirect]:
        if self.equations.has_x_groups:
            return list(self._listed(self.bootstrap.partially_standardized))
        return list(self._listed(self.bootstrap.completely_standardized))

    @property
    def verdict(self) -> set[tuple[str, bool]]:
        """Each clear indirect effect, with its direction."""
        each = (e for e in self.raw if e.is_clear and e.mediator is not None)
        return {(self.route(effect), effect.estimate > 0) for effect in each}

    def labels(self, effect: Indirect) -> tuple[str, str]:
        through = TOTAL if effect.mediator is None else self.equations.mediators[effect.mediator]
        return self.equations.x_columns[effect.column].label, through

    def route(self, effect: Indirect) -> str:
        source, through = self.labels(effect)
        through = "all mediators" if effect.mediator is None else through
        return f"{source} → {through} → {self.equations.frame.outcome.name}"

    def conclusions(self) -> Iterator[Conclusion]:
        for effect in self.raw:
            figures = (effect.estimate, effect.se, None, None, effect.low, effect.high)
            yield Conclusion(self.route(effect), Basis.BOOTSTRAP, *figures)
        for path in self.equations.paths:
            yield Conclusion(f"{path.label} ({path.symbol})", path.basis, *path.trusted.figures)

    def _listed(self, found: Resampled) -> Iterator[Indirect]:
        (low, high), errors = found.interval(self.level), found.errors
        columns, places = found.estimates.shape
        for column in range(columns):
            for place in range(places) if places > 2 else [1]:
                figures = (
                    float(each[column, place]) for each in (found.estimates, errors, low, high)
                )
                yield Indirect(column, place - 1 if place else None, *figures)


def effects_of(options: Mediation, data: Dataset, checkpoint: Checkpoint) -> Effects:
    equations = equations_of(options, data, checkpoint)
    resamples, seed = int(options.resamples), int(options.seed)
    found = indirect_effects(equations.for_resampling(), resamples, seed, checkpoint)
    if len(found.raw.draws) < _LEAST_USABLE * resamples:
        raise Refusal(
            f"The paths do not exist in {found.degenerate:,} of the {resamples:,} resamples, so "
            "the indirect effects have no interval. Merge the rare categories, or use fewer "
            "variables or more cases."
        )
    return Effects(equations, found, options.confidence, seed)
