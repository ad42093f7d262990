"""Why the conclusions rest on other tests than SPSS's."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.modelling.imputation import STOP_IMPUTING, imputation_words
from regdesk.analyses.modelling.words.changes import USUAL, difference_made
from regdesk.analyses.modelling.words.design import design_question
from regdesk.data.nouns import Noun, group_noun
from regdesk.data.phrases import counted, listed, plural
from regdesk.models.families.linear_fit import LinearModel
from regdesk.models.fitted import Fitted
from regdesk.models.grouping import Clusters
from regdesk.models.imputation.pooled import Pooled
from regdesk.models.inference import VcovReason
from regdesk.models.model import Model
from regdesk.models.sensitivity import Shift
from regdesk.models.series import seasons_of
from regdesk.models.vcov import VcovChoice
from regdesk.results.actions import Action, ChangeAnalysis, EditDesign, SetOptions
from regdesk.results.blocks import Level, Notice, Unreported
from regdesk.results.wording import Words, joined, say
from regdesk.stats.estimates import VcovKind

_KEY = "basis"
_KEPT = "Classical standard errors were used although {why}, so they may be too small."
_THE_DESIGN = EditDesign("Study design…")
_ERRORS = {
    VcovKind.CR2: "clustered errors",
    VcovKind.CR2_BY_ROW: "errors that are clustered by row",
    VcovKind.LAGGED: "a model with a trend and lags",
    VcovKind.NEWEY_WEST: "Newey-West errors",
    VcovKind.HC3: "robust errors",
    VcovKind.HC2: "robust errors",
}
_REASONS = {
    VcovReason.GROUPS: ("cases are grouped by {groups}", "the rows were grouped by {groups}"),
    VcovReason.UNEQUAL_SLOPES: (
        "an effect may differ by {groups}",
        "an effect may have differed by {groups}",
    ),
    VcovReason.SERIES: ("the rows are a series in time", "the rows formed a time series"),
    VcovReason.FEW_CASES: (
        "a finding would otherwise rest on very few cases",
        "a finding rested on very few cases",
    ),
    VcovReason.CURVE_ENDS: (
        "a finding about a curve would otherwise rest on an equal spread",
        "a finding about a curve depended on the residuals having a constant variance",
    ),
    VcovReason.SURVEY_WEIGHTS: (
        "{weight} holds weights, not counts of cases",
        "the data were weighted by {weight}",
    ),
    VcovReason.HETEROSCEDASTICITY: (
        "the residuals' spread is unequal",
        "the variance of the residuals was unequal",
    ),
    VcovReason.OUTLIER: (
        "a finding would otherwise rest on one stray case",
        "a finding rested on one outlier",
    ),
    VcovReason.IMPRECISE_WEIGHTS: (
        "the weights do not behave as measures of precision",
        "the weights did not behave as measures of precision",
    ),
    VcovReason.OVERDISPERSION: (
        "the counts vary more than a Poisson model allows",
        "the counts were overdispersed",
    ),
    VcovReason.IMPUTED_ROWS: (
        "a row's trials all share its imputed values",
        "the trials of a row shared its imputed values",
    ),
    VcovReason.EXTRA_BINOMIAL: (
        "the rows differ more than independent trials would",
        "the proportions were overdispersed",
    ),
    VcovReason.MAY_BE_EXTRA_BINOMIAL: (
        "a finding would otherwise rest on each row's trials being independent",
        "a finding depended on the trials being independent",
    ),
    VcovReason.UNEVEN_DISPERSION: (
        "some counts vary more than the model allows, enough to move a standard error",
        "some counts varied more than the model allowed",
    ),
}
"""For the page, and for the write-up."""


def inference_notices(model: Model, offers_mixed: bool = True) -> Iterator[Notice]:
    """The question on the design comes first, if one is open."""
    choice, own = model.vcov_choice, _own_method(model)
    if choice.study.question or (not own and (model.is_superseded or choice.overruled)):
        shift = Shift(replace(model.direct, fitted=model.fitted), model.direct)
        ways_on = _ways_on(model) if offers_mixed else ()
        yield from filter(None, [vcov_notice(model, difference_made(model, shift), *ways_on)])
    if own:
        usual = "the complete cases give" if model.inference.imputations else USUAL
        words = joined(own[0], _also(model), difference_made(model, model.against_usual, usual))
        level = Level.WARNING if model.reported.separation else Level.INFO
        yield Notice(
            _KEY,
            words,
            level,
            (STOP_IMPUTING,) if model.inference.imputations else (),
            reported=Unreported.IN_WRITE_UP,
        )


def vcov_notice(model: Model, difference: Words, *ways_on: Action) -> Notice | None:
    """Ask about the design if that is open, and otherwise say which errors hold and why."""
    choice = model.vcov_choice
    if choice.needed.kind not in _ERRORS:
        return None
    if choice.overruled:
        words = say(
            "The sentences use classical errors, as you asked, although {because}. Their "
            "*p*-values may be far too small.",
            because=because(model),
        )
        return Notice(
            _KEY,
            words,
            actions=(SetOptions("Let RegDesk choose", {"classical": False}),),
            reported=Unreported.IN_WRITE_UP,
        )
    if choice.study.question:
        return design_question(choice.study.question, difference)
    words = say(
        "The sentences rest on {errors}, because {because}. {difference}",
        errors=_ERRORS[choice.kind],
        because=because(model),
        difference=difference,
    )
    ways_on += (_THE_DESIGN,) if choice.is_by_design else ()
    classical = {"classical": True} if choice.reason else {"robust": False}
    return Notice(
        _KEY, words, Level.INFO, (*ways_on, SetOptions("Use classical errors", classical))
    )


def because(model: Model, past: bool = False) -> Words:
    """Return a clause on why other errors than the classical are needed."""
    needed, weight = model.vcov_choice.needed, model.frame.frequency
    if not needed.reason:
        return "you chose them"
    clause = say(
        _REASONS[needed.reason][past], groups=_groups(model), weight=weight.name if weight else ""
    )
    return joined("it seems that" if needed.study.question and not past else "", clause)


def _groups(model: Model) -> str:
    def described(clusters: Clusters) -> str:
        is_time = clusters.column is model.vcov_choice.needed.study.time
        noun = Noun.of("periods") if is_time else group_noun(model.frame.data, clusters.column)
        lone = f" and {counted(clusters.lone, 'lone case')}" if clusters.lone else ""
        return f"{clusters.column.name} ({counted(clusters.named, noun.one, noun.many)}{lone})"

    found = model.vcov_choice.needed.study.clusters
    if isinstance(pooled := model.reported, Pooled):
        # Imputation can bring back whole groups.
        imputed = {clusters.column.id: clusters for clusters in pooled.imputer.clusters}
        found = tuple(imputed.get(clusters.column.id, clusters) for clusters in found)
    return listed(map(described, found))


def method_words(model: Model) -> Words:
    """Describe the tests for the write-up. Classical errors go without saying."""
    own = _own_method(model)
    is_resampled = model.inference.vcov is VcovKind.BOOTSTRAP
    return joined(own[1] if own else "", "" if is_resampled else _errors_method(model))


def _errors_method(model: Model) -> Words:
    choice = model.vcov_choice
    if choice.overruled and choice.overruled.kind in _ERRORS:
        return say(_KEPT, why=because(model, past=True))
    if choice.is_by_design:
        return joined(_design_method(model), _precaution(choice))
    if choice.kind is VcovKind.CR2_BY_ROW:
        return (
            "To allow for overdispersion, standard errors were clustered by row, using "
            f"{model.reported.cluster_method}."
        )
    if choice.kind is VcovKind.HC2:
        return (
            "Because a coefficient rested on few cases, each test was the more conservative of the "
            "classical one and one with HC2 errors and Bell and McCaffrey's degrees of freedom."
        )
    if choice.reason:
        return say(
            "Robust (HC3) standard errors were used, because {why}.", why=because(model, past=True)
        )
    if choice.after_selection:
        return "Because the data chose the predictors, no tests are reported."
    return "Robust (HC3) standard errors were used." if choice.kind is VcovKind.HC3 else ""


def _precaution(choice: VcovChoice) -> str:
    """An open question on the design must not be reported as a fact."""
    if not (question := choice.study.question):
        return ""
    if question.weight:
        return "This was a precaution, because the weights may not be counts of cases."
    if question.groups:
        names = " or ".join(column.name for column in question.groups)
        return f"This was a precaution, because rows with the same {names} may not be independent."
    return "This was a precaution, because the rows may form a time series."


def _design_method(model: Model) -> str:
    choice, study = model.vcov_choice, model.vcov_choice.study
    if choice.clusters:
        rivals = " and the model's own" if model.reported.own_groups else ""
        largest = (
            f" Each test used the largest of these{rivals}."
            if model.reported.vcov.parts[1:]
            else ""
        )
        return (
            f"Standard errors were clustered by {_groups(model)}, using "
            f"{model.reported.cluster_method}.{largest}"
        )
    if not study.is_series:
        return "The weights were treated as sampling weights, with robust (HC3) standard errors."
    if model.reported.in_levels and not model.conclusions.tests_a_term:
        return "The time series was too short to allow for its trend and autocorrelation."
    held = ["a trend", *(f"the {season}" for season in seasons_of(study, model.frame))]
    if choice.kind is VcovKind.LAGGED:
        included = listed([*held, "one lag of every variable"])
        return f"To allow for autocorrelation, the model included {included}."
    errors = "Newey-West standard errors allowed for autocorrelation"
    return (
        f"{errors}, and the tests for {listed(held)}." if model.reported.in_levels else f"{errors}."
    )


def separation_words(fitted: Fitted) -> str:
    """Return a clause that names the terms which separate the outcome."""
    assert fitted.separation is not None
    terms = fitted.separation.terms
    several = "each predict" if fitted.separation.each_alone else "together predict"
    verb = plural(len(terms), "predicts", several)
    return f"{listed(terms, 6)} {verb} {fitted.explained} without fail for some cases"


def _own_method(model: Model) -> tuple[str, str] | None:
    """For more than a kind of standard error: a sentence for the page, and one for the write-up."""
    fitted = model.reported
    if isinstance(fitted, Pooled):
        return imputation_words(model, fitted)
    if isinstance(fitted, LinearModel) and fitted.resamples:
        count = len(fitted.resamples.shifts)
        return (
            "The sentences rest on the bootstrap's BCa intervals.",
            f"Intervals were bias-corrected and accelerated, from {count:,} bootstrap resamples.",
        )
    if not fitted.separation:
        return None
    cause, some = separation_words(fitted), "profile-likelihood intervals for the separated terms"
    all_or_none = {0.0: "Wald intervals", 1.0: "profile-likelihood intervals"}
    intervals = all_or_none.get(fitted.separation.profiled, some)
    return (
        f"{cause}, so the usual estimates are infinite and are not shown. The sentences rest on "
        f"Firth's estimates, with {intervals}.",
        f"Because of separation by {listed(fitted.separation.terms, 6)}, Firth's penalized "
        f"estimates are reported, with {intervals}.",
    )


def _also(model: Model) -> Words:
    """Imputation and Firth's estimates can have other errors on top."""
    choice, is_imputed = model.vcov_choice, model.inference.imputations
    if is_imputed and choice.overruled:
        return say("The errors are classical, as you asked, although {why}.", why=because(model))
    if not (is_imputed or model.reported.separation) or choice.kind not in _ERRORS:
        return ""
    words = "The intervals were widened by {errors}, because {why}."
    words = "The pooled results use {errors}, because {why}." if is_imputed else words
    return say(words, errors=_ERRORS[choice.kind], why=because(model))


def _ways_on(model: Model) -> tuple[Action, ...]:
    clusters, frame = model.vcov_choice.clusters, model.frame
    if clusters and model.fitted.is_least_squares and not (frame.weights or frame.frequency):
        return (ChangeAnalysis("Fit a mixed model", "mixed", {"group": clusters.column.id}),)
    return ()
