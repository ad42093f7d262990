"""The indirect effects with their intervals, and which of them may be claimed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan

from regdesk.analyses.mediation import Mediation, refusals
from regdesk.analyses.mediation.equations import Equations, equations_of
from regdesk.analyses.mediation.moderator import Moderator, Probe
from regdesk.analyses.mediation.paths import Doubt, Path, Route
from regdesk.analyses.mediation.resampling import Draws, draws_of
from regdesk.claims import Estimate
from regdesk.data.dataset import Dataset
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.stages import Run
from regdesk.work import Checkpoint

TOTAL = "Total"
_MOST_PLOTTED = 6


@dataclass(frozen=True, eq=False)
class Indirect:
    routes: tuple[Route, ...]
    """One, or the several that make a total."""
    estimate: Estimate
    doubt: Doubt | None = None
    condition: str = ""
    """What a conditional effect or an index is for."""

    @property
    def is_total(self) -> bool:
        return len(self.routes) > 1

    @property
    def is_tested(self) -> bool:
        return any(route.is_tested for route in self.routes)

    @property
    def is_clear(self) -> bool:
        return self.estimate.excludes_zero and not self.doubt

    @property
    def source(self) -> str:
        return self.routes[0].paths[0].source

    @property
    def through(self) -> str:
        return TOTAL if self.is_total else self.routes[0].through

    @property
    def route(self) -> str:
        through = "all mediators" if self.is_total else self.through
        return f"{self.source} → {through} → {self.routes[0].paths[-1].target}"

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.route, self.condition)))


@dataclass(frozen=True, eq=False)
class Moderated:
    """One route, as it varies with the moderator."""

    indices: tuple[Indirect, ...]
    """One for each of the moderator's steps."""
    conditional: tuple[Indirect, ...]
    """One for each of its probes."""
    band: tuple[Estimate, ...]
    """One for each point of its grid, if the routes are few enough to plot."""

    @property
    def depends(self) -> bool:
        return any(index.is_clear for index in self.indices)


@dataclass(frozen=True, eq=False)
class Effects:
    """There are either `plain` effects or `moderated` ones."""

    draws: Draws
    plain: tuple[tuple[Indirect, ...], ...] = ()
    """By X's column, with the total first if there are several."""
    moderated: tuple[Moderated, ...] = ()

    @property
    def equations(self) -> Equations:
        return self.draws.equations

    @property
    def confidence(self) -> float:
        return self.equations.options.confidence

    @property
    def level(self) -> float:
        return self.confidence / 100

    @property
    def is_plotted(self) -> bool:
        return 0 < len(self.moderated) <= _MOST_PLOTTED

    @cached_property
    def indirect(self) -> list[Indirect]:
        varying = (each for own in self.moderated for each in (*own.conditional, *own.indices))
        return [*(effect for own in self.plain for effect in own), *varying]

    @property
    def clear(self) -> list[Indirect]:
        return [effect for effect in self.indirect if effect.is_clear and not effect.is_total]

    @cached_property
    def conditional_direct(self) -> list[tuple[Path, Probe]]:
        moderator = self.equations.moderator
        moderated = (path for path in self.equations.direct if path.products)
        return [(p.at(probe), probe) for p in moderated if moderator for probe in moderator.probes]

    @property
    def paths(self) -> list[Path]:
        return [*self.equations.paths, *(path for path, _ in self.conditional_direct)]

    @property
    def claims(self) -> dict[str, Estimate]:
        own = (effect for effect in self.indirect if not effect.is_total)
        return {e.name: Estimate(nan, p=1) if e.doubt else e.estimate for e in own}

    def standardized(self, effect: Indirect) -> Estimate:
        return self.draws.estimate(effect.routes, standardized=True)

    def conclusions(self) -> Iterator[Conclusion]:
        for effect in self.indirect:
            yield Conclusion(effect.name, Basis.BOOTSTRAP, effect.estimate, effect.is_clear)
        for path in self.paths:
            yield Conclusion(path.name, path.basis, path.estimate, path.is_claimed)


def effects_of(options: Mediation, data: Dataset, checkpoint: Checkpoint) -> Effects:
    equations = equations_of(options, data, Run(checkpoint))
    routes = [route for own in equations.routes for route in own]
    if equations.moderator and routes[0].interactions:
        return _moderated(equations, equations.moderator, routes, checkpoint)
    refusals.check_count(len(routes))
    draws = draws_of(equations, routes, checkpoint)
    sums = (
        [own, *([route] for route in own)] if len(own) > 1 else [own] for own in equations.routes
    )
    return Effects(draws, tuple(tuple(_indirect(draws, each) for each in own) for own in sums))


def _moderated(
    equations: Equations, moderator: Moderator, routes: Sequence[Route], checkpoint: Checkpoint
) -> Effects:
    probes, steps = moderator.probes, moderator.steps
    refusals.check_count(len(routes) * len(probes))
    grid = moderator.grid if len(routes) <= _MOST_PLOTTED else []
    changes = {(route, step): route.change_over(step) for route in routes for step in steps}
    at = {(route, probe): route.at(probe) for route in routes for probe in (*probes, *grid)}
    draws = draws_of(equations, [*changes.values(), *at.values()], checkpoint)

    def varying(route: Route) -> Moderated:
        doubt = route.interactions[0].doubt
        names = (f"index for {s.label}" if steps[1:] else "index" for s in steps)
        indices = zip(steps, names, strict=True)
        return Moderated(
            tuple(_indirect(draws, [changes[route, s]], name, doubt) for s, name in indices),
            tuple(_indirect(draws, [at[route, probe]], probe.phrase) for probe in probes),
            tuple(draws.estimate([at[route, probe]]) for probe in grid),
        )

    return Effects(draws, moderated=tuple(map(varying, routes)))


def _indirect(
    draws: Draws, routes: Sequence[Route], condition: str = "", doubt: Doubt | None = None
) -> Indirect:
    estimate = draws.estimate(routes)
    if draws.equations.neediest.vcov_choice.is_dependent and not _hold(routes, estimate.value):
        doubt = Doubt.PATHS
    if any(path.is_of_one_case for route in routes for path in route.paths):
        doubt = Doubt.ONE_CASE
    return Indirect(tuple(routes), estimate, doubt, condition)


def _hold(routes: Sequence[Route], effect: float) -> bool:
    """Test the paths jointly (Yzerbyt and others, 2018). A total needs one route that holds."""
    return any(
        route.value * effect > 0 and all(path.estimate.excludes_zero for path in route.paths)
        for route in routes
    )
