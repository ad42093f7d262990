"""The mediations that cannot be fitted, and why."""

from regdesk.analyses.mediation import Mediation
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.fitted import Fitted
from regdesk.models.variables import two_valued
from regdesk.results.actions import Redirection, SetOptions
from regdesk.work import Refusal

MOST_MEDIATORS, LONGEST_CHAIN = 10, 6
_MOST_COLUMNS = 100
_MOST_EFFECTS = 1000
SIDE_BY_SIDE = SetOptions("Put the mediators side by side", {"serial": False})
NO_MODERATOR = SetOptions(
    "Take the moderator off", {"moderator": None, "moderator_reference": None}
)


def check_roles(options: Mediation, data: Dataset) -> None:
    assert options.dependent is not None
    mediators = dict.fromkeys(options.mediators)
    # The moderator may be a covariate too, which holds it constant where it moderates nothing.
    others = {options.moderator, *options.covariates}
    options.check_roles_differ(data, *mediators, *(c for c in others if c is not None))
    _check_shape(options, len(mediators))
    for column in (data[c] for c in (options.dependent, *mediators)):
        values = column.values[data.included & ~column.missing]
        if column.is_category or (len(values) and two_valued(values)):
            role = "the outcome" if column.id == options.dependent else "a mediator"
            held = "holds categories" if column.is_category else "has only two values"
            raise Refusal(
                f"{column.name} {held}, so it cannot be {role}: the paths are straight lines, "
                "which need amounts. Only the predictor, the moderator and the covariates can be "
                "categories. If it does hold amounts, set its type to Scale in the Variables view."
            )


def _check_shape(options: Mediation, mediators: int) -> None:
    if mediators > MOST_MEDIATORS:
        raise Refusal(f"Mediation takes at most {MOST_MEDIATORS} mediators.")
    if options.is_chain and mediators > LONGEST_CHAIN:
        raise Redirection(f"A chain takes at most {LONGEST_CHAIN} mediators.", SIDE_BY_SIDE)
    if options.is_chain and options.moderator is not None:
        words = "RegDesk fits a chain of mediators, or a moderator, but not both at once."
        raise Redirection(words, SIDE_BY_SIDE, NO_MODERATOR)


def check_fit(fitted: Fitted) -> None:
    frame = fitted.frame
    if len(frame.predictors) > _MOST_COLUMNS:
        raise Refusal(
            f"Mediation takes at most {_MOST_COLUMNS} coefficients. Use fewer categories."
        )
    for index, makers in frame.aliased.items():
        predictor = frame.predictors[index]
        if predictor.term.is_product:
            source, moderator = (variable.name for variable in predictor.term.variables)
            raise Redirection(
                f"{source} does not vary at enough values of {moderator}, so {predictor.name} "
                "cannot be estimated. Merge the rare categories, or choose another moderator.",
                NO_MODERATOR,
            )
        name = predictor.term.name
        others = dict.fromkeys(frame.predictors[maker].term.name for maker in makers)
        fault = f"follows exactly from {listed(others)}" if others else "is the same in every case"
        raise Refusal(f"{name} {fault}, so its paths cannot be told. Take it out.")
    if fitted.r_squared == 1:
        name = frame.outcome.name
        raise Refusal(f"{name} follows exactly from the others, so there is nothing to test.")


def check_count(effects: int) -> None:
    if effects > _MOST_EFFECTS:
        raise Refusal(
            f"This model has {effects:,} indirect effects, and Mediation takes at most "
            f"{_MOST_EFFECTS:,}. Use fewer categories or fewer mediators."
        )
