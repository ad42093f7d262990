"""From a family, a specification and data to a model with its conclusions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from regdesk.claims import Hypothesis
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.models.conclusions import Conclusions
from regdesk.models.curves import curves_in
from regdesk.models.fitted import Fitted
from regdesk.models.frame import ModelFrame, frame_of
from regdesk.models.inference import Inference
from regdesk.models.problems import Change, Problem
from regdesk.models.proposals import study_of
from regdesk.models.rival_curves import rival_curves
from regdesk.models.sensitivity import Shift, sensitivity
from regdesk.models.study import Study
from regdesk.models.terms import Specification, VcovRequest
from regdesk.models.vcov import VcovChoice, choose_vcov, with_vcov
from regdesk.models.weights import are_survey_weights
from regdesk.stages import Run
from regdesk.stats.linear.checks.result import CheckResult
from regdesk.stats.linear.search.outcome import OutcomeKind
from regdesk.work import Checkpoint, Refusal, unwatched

Results = Mapping[str, CheckResult]
"""By the name of each check, in the order of the card."""


class Family(ABC):
    """A frozen dataclass of the options that change the fit, so that equal ones need no refit."""

    @abstractmethod
    def fit(self, frame: ModelFrame, checkpoint: Checkpoint) -> Fitted:
        """Raises Refusal where there is no fit, or one that has not converged."""

    @abstractmethod
    def checks(self, model: "Model", cases: Any, checkpoint: Checkpoint) -> Results:
        """Test the assumptions. `cases` are the `diagnostics` of `model.checked`."""

    def problems(
        self, model: "Model", results: Results, checkpoint: Checkpoint
    ) -> Iterable[Problem]:
        """Find the problems that only this family can have. The shared search adds the rest."""
        return ()

    def stratified(self, by: ColumnId) -> "Family | None":
        """Return the family with a baseline for each group, if a constant for each is too few."""
        return None

    def rival(self, outcome: OutcomeKind) -> "Family | None":
        """Return the family to try if the outcome turns out to be of this kind."""
        return None


@dataclass(frozen=True, eq=False)
class Model:
    family: Family
    fitted: Fitted
    """As SPSS has it, for SPSS's tables."""
    checked: Fitted
    """For the checks. The same, unless survey weights would pass for a great many cases."""
    vcov_choice: VcovChoice
    conclusions: Conclusions
    direct: Conclusions
    """The conclusions before any bootstrap or imputation, which refits are compared with."""

    @property
    def frame(self) -> ModelFrame:
        return self.fitted.frame

    @property
    def reported(self) -> Fitted:
        """The fit that the conclusions rest on."""
        return self.conclusions.fitted

    @property
    def inference(self) -> Inference:
        return self.reported.inference

    @cached_property
    def predicting(self) -> Conclusions:
        """What the equation, the predictions and the picture of the fit come from."""
        in_levels = self.reported.in_levels
        return replace(self.conclusions, fitted=in_levels) if in_levels else self.conclusions

    @property
    def is_superseded(self) -> bool:
        """Whether the tests in SPSS's tables are not those that the conclusions rest on."""
        same = self.reported.vcov.kind is self.fitted.vcov.kind
        return not (same and self.reported.coefficients is self.fitted.coefficients)

    @property
    def against_usual(self) -> Shift[Conclusions]:
        """From the tests of SPSS's tables or, under imputation, of the complete cases."""
        usual = Conclusions(self.fitted, self.conclusions.confidence)
        return Shift(self.direct if self.inference.imputations else usual, self.conclusions)

    def at(self, confidence: float) -> "Model":
        """Return the same model, with intervals and tests at another level of confidence."""
        if confidence == self.conclusions.confidence:
            return self
        return self.concluding(confidence=confidence)

    def asking(self, marked: tuple[Hypothesis, ...]) -> "Model":
        """Return the same model, led by the effects that the user has marked."""
        return self if marked == self.conclusions.marked else self.concluding(marked=marked)

    def concluding(self, **changes: Any) -> "Model":
        direct = replace(self.direct, **changes)
        is_direct = self.conclusions is self.direct
        stated = direct if is_direct else replace(self.conclusions, **changes)
        return replace(self, conclusions=stated, direct=direct)

    def reporting(self, fitted: Fitted) -> "Model":
        return replace(self, conclusions=replace(self.conclusions, fitted=fitted))

    def refit(
        self,
        frame: ModelFrame,
        checkpoint: Checkpoint = unwatched,
        errors: VcovRequest | None = None,
    ) -> "Model":
        """Fit another frame. Can raise Refusal.

        It gets the same kind of errors or, given a request, those that it needs in the same study.
        """
        fitted, choice = self.family.fit(frame, checkpoint), self.vcov_choice
        if errors:
            question, design = choice.needed.study.question, frame.data.design
            study = Study.of(fitted, question.accepted(design) if question else design)
            choice = choose_vcov(fitted, study, errors, checkpoint)
        model = _assembled(self.family, fitted, fitted, choice, checkpoint)
        return model.at(self.conclusions.confidence).asking(self.conclusions.marked)

    def tried(self, change: Change, checkpoint: Checkpoint) -> "Model | None":
        """Refit with a change, on the same cases. None if the changed model has no fit."""
        try:
            return self.refit(change.applied_to(self.checked.frame, checkpoint), checkpoint)
        except Refusal:
            return None

    def without(self, rows: Iterable[int], checkpoint: Checkpoint) -> Shift[Conclusions]:
        """Refit the final terms without these rows of the data. Can raise Refusal."""
        fitted = self.direct.fitted

        def rerun(data: Dataset) -> Conclusions:
            return self.refit(frame_of(fitted.own_spec, data, checkpoint), checkpoint).direct

        return sensitivity(self.direct, rerun, fitted.frame.own_data, rows)


def fit(
    family: Family,
    spec: Specification,
    data: Dataset,
    errors: VcovRequest = VcovRequest(),
    run: Run | None = None,
) -> Model:
    """Fit a model, and choose the standard errors that hold for it. Can raise Refusal."""
    run = run or Run()
    framing, fitting, choosing, applying = (
        run.during(start, end).checkpoint for start, end in pairwise((0, 0.3, 0.7, 0.8, 1))
    )
    frame = run.cached(frame_of, spec, data, checkpoint=framing)
    fitted = checked = run.cached(_fitted, family, frame, checkpoint=fitting)
    weight = None if spec.rescaled else frame.frequency
    if weight and run.cached(are_survey_weights, data, weight):
        weighted = replace(spec, rescaled=True, knots=frame.knots)
        rescaled = run.cached(frame_of, weighted, data, checkpoint=choosing)
        checked = run.cached(_fitted, family, rescaled, checkpoint=choosing)
    study = Study()
    if checked.has_residuals and not frame.selects:
        study = run.cached(study_of, checked, errors.cluster, checkpoint=choosing)
    choice = run.cached(choose_vcov, checked, study, errors, checkpoint=choosing)
    model = run.cached(_assembled, family, fitted, checked, choice, checkpoint=applying)
    return run.cached(_with_rival_curves, model, checkpoint=run.during(1, 1).checkpoint)


def _with_rival_curves(model: Model, checkpoint: Checkpoint) -> Model:
    def tried(change: Change) -> Conclusions | None:
        after = model.tried(change, checkpoint)
        return after.direct if after else None

    for curve in curves_in(model.direct):
        # Their refits are kept, and are made here where they can be cancelled.
        curve.overall(checkpoint)
        curve.bend(checkpoint)
    rivals = rival_curves(model.direct, tried)
    return model.concluding(beside_squares=rivals) if rivals else model


def _fitted(family: Family, frame: ModelFrame, checkpoint: Checkpoint) -> Fitted:
    return family.fit(frame, checkpoint)


def _assembled(
    family: Family,
    fitted: Fitted,
    checked: Fitted,
    choice: VcovChoice,
    checkpoint: Checkpoint,
) -> Model:
    reported = with_vcov(fitted if choice.overruled else checked, choice, family.fit, checkpoint)
    conclusions = Conclusions(reported)
    return Model(family, fitted, checked, choice, conclusions, conclusions)
