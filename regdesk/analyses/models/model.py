"""From options and data to a model with its conclusions: frame, fit, basis, in that order."""

from dataclasses import dataclass, replace

from regdesk.analyses.models.basis import Grounds, choose_grounds, has_survey_weights, resting_on
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.fitted import Family, Fitted
from regdesk.analyses.models.frame import ModelFrame, frame_of
from regdesk.analyses.models.imputation.pooled import IMPUTATION, imputed
from regdesk.analyses.models.options import ErrorOptions, ImputationOptions, ModelOptions
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Notice, Pending
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False)
class Model:
    family: Family
    fitted: Fitted
    """As SPSS has it, for SPSS's tables."""
    checked: Fitted
    """For the checks. The same, unless survey weights would pass for a great many cases."""
    grounds: Grounds
    conclusions: Conclusions
    direct: Conclusions
    """The same, until `resting_instead_on` brings in resamples or imputations."""
    unimputed: Notice | Pending | None = None
    """Why the gaps were not imputed, though the user asked for it."""

    @property
    def frame(self) -> ModelFrame:
        return self.fitted.frame

    @property
    def trusted(self) -> Fitted:
        """What the conclusions rest on."""
        return self.conclusions.fitted

    @property
    def is_superseded(self) -> bool:
        """Whether the tests in SPSS's tables are not those that the conclusions rest on."""
        same = self.trusted.vcov.kind is self.fitted.vcov.kind
        return not (same and self.trusted.coefficients is self.fitted.coefficients)

    def refit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> Conclusions:
        """Of another frame, on the basis of `direct`. Can raise Refusal."""
        fitted = resting_on(self.family.fit(frame, checkpoint), self.grounds, checkpoint)
        return Conclusions(fitted, self.conclusions.confidence)

    def resting_instead_on(self, trusted: Fitted) -> "Model":
        return replace(self, conclusions=replace(self.conclusions, fitted=trusted))


def analyse(family: Family, options: ModelOptions, data: Dataset, run: Run) -> Model:
    """Each stage runs again only if it is given something new."""
    imputing = isinstance(options, ImputationOptions) and options.impute
    quick = 0.05 if imputing and not run.hurried else 1.0
    framing, fitting, choosing, resting = (
        run.during(start * quick, end * quick).checkpoint
        for start, end in ((0, 0.3), (0.3, 0.7), (0.7, 0.8), (0.8, 1))
    )
    frame = run.cached(frame_of, options.specification(), data, checkpoint=framing)
    fitted = checked = run.cached(_fit, family, frame, checkpoint=fitting)
    if has_survey_weights(frame):
        checked = run.cached(_fit_rescaled, family, frame, checkpoint=choosing)
    grounds = Grounds()
    if isinstance(options, ErrorOptions):
        asked = options.part(ErrorOptions)
        grounds = run.cached(choose_grounds, checked, asked, checkpoint=choosing)
    base = fitted if grounds.overruled else checked
    trusted = run.cached(resting_on, base, grounds, checkpoint=resting)
    model = run.cached(_assembled, family, fitted, checked, grounds, trusted, options.confidence)
    if not imputing:
        return model
    given = family, trusted, grounds, options.part(ImputationOptions)
    if run.hurried and not run.has_cached(imputed, *given):
        return replace(model, unimputed=Pending(IMPUTATION, "Imputing the missing values…"))
    pooled = run.cached(imputed, *given, checkpoint=run.during(quick, 1).checkpoint)
    return run.cached(_resting_on_imputations, model, pooled)


def _resting_on_imputations(model: Model, pooled: Fitted | Notice) -> Model:
    if isinstance(pooled, Notice):
        return replace(model, unimputed=pooled)
    return model.resting_instead_on(pooled)


def _fit(family: Family, frame: ModelFrame, checkpoint: Checkpoint) -> Fitted:
    return family.fit(frame, checkpoint)


def _fit_rescaled(family: Family, frame: ModelFrame, checkpoint: Checkpoint) -> Fitted:
    rescaled = frame_of(replace(frame.spec, rescaled=True), frame.data, checkpoint)
    return family.fit(rescaled, checkpoint)


def _assembled(
    family: Family,
    fitted: Fitted,
    checked: Fitted,
    grounds: Grounds,
    trusted: Fitted,
    confidence: float,
) -> Model:
    conclusions = Conclusions(trusted, confidence)
    return Model(family, fitted, checked, grounds, conclusions, conclusions)
