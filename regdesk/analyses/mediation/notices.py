"""What a reader of a mediation must know before trusting it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from regdesk.analyses.mediation.effects import Effects
from regdesk.analyses.mediation.equations import Equations, equations_of
from regdesk.analyses.mediation.offers import as_covariate
from regdesk.analyses.mediation.paths import Path
from regdesk.analyses.modelling.retests import Tested
from regdesk.analyses.modelling.words.changes import changed_claims
from regdesk.analyses.modelling.words.inference import vcov_notice
from regdesk.analyses.modelling.words.lone_cases import lone_case_notices
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.sensitivity import Shift
from regdesk.results.blocks import Level, Notice
from regdesk.stages import Run
from regdesk.work import Checkpoint, Refusal

_MANY_SKIPPED = 0.05
_CLEARLY_RELATED = 0.01


def other_errors(effects: Effects) -> Notice | None:
    usual, stated = (
        _tested(effects.paths, kind, effects.level) for kind in ("classical", "estimate")
    )
    model = effects.equations.neediest
    difference = changed_claims(model, Shift(usual, stated)) or "No path's conclusion changes."
    return vcov_notice(model, difference)


def _tested(paths: Iterable[Path], kind: str, level: float) -> Tested:
    return Tested({path.name: attrgetter(kind)(path) for path in paths}, level)


def lone_cases(equations: Equations) -> Iterable[Notice]:
    found = (
        notice for model in equations.models for notice in lone_case_notices(model.conclusions)
    )
    return {notice.key: notice for notice in found}.values()


def skipped_resamples(effects: Effects) -> Notice | None:
    if not (skipped := effects.draws.skipped):
        return None
    total = int(effects.equations.options.resamples)
    words = (
        f"{skipped:,} of the {total:,} resamples had to be skipped for lack of a path, "
        "as when a rare category got no case."
    )
    if skipped < _MANY_SKIPPED * total:
        return Notice("degenerate", words, Level.INFO)
    doubt = "With so many, the intervals may be too narrow."
    reported = "With so many resamples lost, the intervals may be too narrow."
    return Notice("degenerate", f"{words} {doubt}", reported=reported)


def confounding_moderator(effects: Effects, data: Dataset, checkpoint: Checkpoint) -> Notice | None:
    """PROCESS leaves a moderator out of the equations that it does not moderate.

    If it is related to both ends of a path there, it makes that path by itself.
    """
    equations, options = effects.equations, effects.equations.options
    lacking = (m for m in equations.of_paths if options.moderator not in m.frame.column_ids)
    if options.moderator is None or not any(lacking):
        return None
    moderator, held = data[options.moderator], (*options.covariates, options.moderator)
    with suppress(Refusal):
        wider = equations_of(replace(options, covariates=held), data, Run(checkpoint))
        before, after = (
            _tested(_lettered(e), "estimate", effects.level) for e in (equations, wider)
        )
        turned = Shift(before, after).turned()
        if names := [p.name for p in _lettered(wider) if p.name in turned and _matters(p, wider)]:
            words = (
                f"PROCESS model {options.process_model} does not hold {moderator.name} constant in "
                f"every path. Doing so changes the conclusion on {listed(names, 4)}."
            )
            offer = replace(as_covariate(options, moderator), label="Hold it constant")
            reported = (
                f"The model did not hold {moderator.name} constant in every path, and doing so "
                f"would change the conclusion on {listed(names, 4)}."
            )
            return Notice("confounding moderator", words, actions=(offer,), reported=reported)
    return None


def _lettered(equations: Equations) -> list[Path]:
    return [path for path in equations.paths if path.letter]


def _matters(path: Path, equations: Equations) -> bool:
    """Whether the moderator predicts the path's target. If not, the change is only noise."""
    by_variable = path.model.conclusions.p_by_variable.items()
    own = (p for variable, p in by_variable if variable.column.id == equations.options.moderator)
    return next(own) < _CLEARLY_RELATED
