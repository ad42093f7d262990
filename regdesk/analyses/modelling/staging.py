"""From a model's options to its page: the library's stages, with the slow ones left till last."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from regdesk.analyses.modelling.checks.card import CheckBlocks, with_card
from regdesk.analyses.modelling.checks.sentences import CheckLine
from regdesk.analyses.modelling.imputation import STOP_IMPUTING
from regdesk.analyses.modelling.options import (
    CheckOptions,
    ImputationOptions,
    ModelOptions,
)
from regdesk.analyses.modelling.page import FamilyResults, page
from regdesk.analyses.modelling.questions import question_about
from regdesk.analyses.modelling.words.phrasing import exclude_button
from regdesk.data.dataset import Dataset
from regdesk.models.diagnosis import Diagnosis, augment, with_checks, with_problems
from regdesk.models.imputation.pooled import impute, incomplete_cases
from regdesk.models.model import Family, Model, fit
from regdesk.models.refusals import UnusableRole, WrongFamily
from regdesk.models.terms import Specification
from regdesk.models.trials import MayBePerCent
from regdesk.models.variables import NoCurve
from regdesk.results.actions import Action, ChangeAnalysis, Redirection, SetOptions, ShowRows
from regdesk.results.blocks import Block, Level, Notice, Pending
from regdesk.stages import Run
from regdesk.work import Checkpoint, Refusal

_IMPUTATION = "imputation"
_OFFERS = {
    "regression": "Fit a linear regression",
    "logistic": "Fit a logistic regression",
    "ordinal": "Fit an ordinal regression",
    "multinomial": "Fit a multinomial regression",
}
_WITHOUT = {
    "exposure": SetOptions("Use no exposure", {"exposure": None}),
    "slope": SetOptions("Use one slope for all groups", {"slope": None}),
    "trials": SetOptions("Use no total", {"trials": None}),
    "within": SetOptions("Compare all cases", {"within": ()}),
    "strata": SetOptions("Use no strata", {"strata": None}),
    "split": SetOptions("Do not split the time", {"split": None}),
    "horizon": SetOptions("Use a typical time", {"horizon": None}),
}


@dataclass(frozen=True)
class Presentation:
    """A family's part in its page. `Any` is the group of its options that each part reads."""

    results: Callable[[Model, Any, Checkpoint], FamilyResults]
    line: Callable[[Diagnosis, str, Any], CheckLine]
    """Describes one check. `shared_line` serves for those that several families have."""
    cases: Callable[[Diagnosis, Any, Checkpoint], CheckBlocks]
    """Its diagnostic plots and lists of cases."""
    quick_cells: int = 250_000
    """With more cases times predictors, the tables do not wait for the checks."""


def model_report(
    family: Family,
    presentation: Presentation,
    options: ModelOptions,
    shown: object,
    data: Dataset,
    run: Run,
) -> Iterator[Block]:
    """`shown` are the options that the family's own tables read."""
    model, waiting = fitted_model(
        family, options.specification(), options, data, run.during(0, 0.5)
    )
    own = run.cached(_own, presentation, model, shown, checkpoint=run.during(0.5, 0.6).checkpoint)
    checks = checked(presentation, options.check_options, model, run.during(0.6, 1))
    return page(options, model, own, checks, run.during(1, 1), waiting)


def _own(
    presentation: Presentation, model: Model, shown: object, checkpoint: Checkpoint
) -> FamilyResults:
    return presentation.results(model, shown, checkpoint)


def to_family(name: str) -> ChangeAnalysis:
    return ChangeAnalysis(_OFFERS[name], name)


def without_role(role: str) -> SetOptions:
    return _WITHOUT[role]


@contextmanager
def offering_a_way_on(spec: Specification) -> Iterator[None]:
    """Give the library's refusals their buttons."""
    try:
        yield
    except WrongFamily as refusal:
        show = [] if refusal.rows is None else [ShowRows("Show", refusal.rows)]
        raise Redirection(str(refusal), *show, *map(to_family, refusal.families)) from None
    except UnusableRole as refusal:
        actions: list[Action] = []
        if (rows := refusal.rows) is not None:
            actions += exclude_button(tuple(rows.tolist())), ShowRows("Show", rows)
        if isinstance(refusal, MayBePerCent):
            actions.append(SetOptions("It is in per cent", {"per_cent": True}))
        actions += [without_role(refusal.role)] if refusal.role else []
        raise Redirection(str(refusal), *actions) from None
    except NoCurve as refusal:
        simpler = "Keep the curve" if refusal.has_powers else "Use a simpler curve"
        offers = (
            SetOptions(
                label, {"blocks": tuple(b.curving(refusal.column.id, df) for b in spec.blocks)}
            )
            for df, label in {refusal.df: simpler, 0: "Take the curve off"}.items()
        )
        raise Redirection(str(refusal), *offers) from None


def fitted_model(
    family: Family, spec: Specification, options: ModelOptions, data: Dataset, run: Run
) -> tuple[Model, Block | None]:
    """Return the model and, if it was to be imputed and is not, the reason."""
    errors = options.errors()
    imputing = isinstance(options, ImputationOptions) and options.impute
    quick = 0.05 if imputing and not run.hurried else 1.0
    with offering_a_way_on(spec):
        model = fit(family, spec, data, errors, run.during(0, quick))
    waiting: Block | None = None
    if imputing:
        asked, checkpoint = options.part(ImputationOptions), run.during(quick, 1).checkpoint
        imputed = run.slow(_imputed, model, asked, checkpoint=checkpoint)
        model, waiting = imputed or (model, Pending(_IMPUTATION, "Imputing the missing values…"))
    model = run.cached(Model.at, model, options.confidence)
    return run.cached(Model.asking, model, options.marked), waiting


def _imputed(
    model: Model, asked: ImputationOptions, checkpoint: Checkpoint
) -> tuple[Model, Notice | None]:
    if not incomplete_cases(model.frame).any():
        return model, Notice(
            _IMPUTATION, "This model has no gaps to impute.", Level.INFO, is_fact=True
        )
    try:
        return impute(model, asked.imputations, asked.auxiliary, checkpoint), None
    except Refusal as refusal:
        words = f"Nothing was imputed, so the results are those of the complete cases. {refusal}"
        reported = "Multiple imputation was not possible, so the complete cases were analysed."
        return model, Notice(
            _IMPUTATION, words, actions=(STOP_IMPUTING,), reported=reported, is_fact=True
        )


def checked(
    presentation: Presentation,
    settings: CheckOptions,
    model: Model,
    run: Run,
    is_bootstrapped: bool = False,
) -> CheckBlocks:
    """The checks and the search depend on the model alone, so no option of theirs reruns them."""
    augmenting, checking, searching, listing = (
        run.during(start, end).checkpoint for start, end in pairwise((0, 0.2, 0.5, 0.9, 1))
    )
    is_quick = len(model.frame.rows) * len(model.frame.predictors) <= presentation.quick_cells
    stage = replace(run, hurried=run.hurried and not is_quick).slow
    diagnosis = stage(augment, model, checkpoint=augmenting)
    if (
        diagnosis
        and settings.checks
        and (diagnosis := stage(with_checks, diagnosis, checkpoint=checking))
    ):
        search = _unsearched if question_about(model, run.during(0.5, 0.5)) else with_problems
        diagnosis = run.slow(search, diagnosis, checkpoint=searching) or diagnosis
    if not diagnosis:
        return CheckBlocks((Pending("advice", "Checking the assumptions…"),))
    return run.cached(
        _blocks, presentation, settings, diagnosis, is_bootstrapped, checkpoint=listing
    )


def _unsearched(diagnosis: Diagnosis, checkpoint: Checkpoint) -> Diagnosis:
    """No fix is sought for a model that may be of the wrong kind."""
    return replace(diagnosis, found=())


def _blocks(
    presentation: Presentation,
    settings: CheckOptions,
    diagnosis: Diagnosis,
    is_bootstrapped: bool,
    checkpoint: Checkpoint,
) -> CheckBlocks:
    diagnosis = replace(diagnosis, is_bootstrapped=is_bootstrapped)
    blocks = presentation.cases(diagnosis, settings, checkpoint)
    lines = {check: presentation.line(diagnosis, check, settings) for check in diagnosis.results}
    return with_card(blocks, diagnosis, lines) if lines else blocks
