"""What the user can ask of a regression."""

from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job, options_of
from regdesk.analyses.option import Accepts, Case, TermBlock
from regdesk.data.column import ColumnId

MODEL = "Model"
STATISTICS = "Statistics"
ROBUST = "Robust and bootstrap"
CHECKS = "Checks"
PLOTS = "Plots"
CUT_OFFS = "Textbook cut-offs"
PREDICTION = "Prediction"
WRITE_UP = "Write-up"


@dataclass(frozen=True)
class Regression:
    name: ClassVar[str] = "regression"
    title: ClassVar[str] = "Linear regression"
    job: ClassVar[Job | None] = Job.REGRESSION
    summary: ClassVar[str] = "Predict a numeric outcome from one or more other variables."

    dependent: ColumnId | None = option.variable(
        "Outcome", tip="The number that you want to predict: SPSS's Dependent."
    )
    blocks: tuple[TermBlock, ...] = option.blocks(
        "Predictors", tip="Each block is added to those before it, on the same cases."
    )

    intercept: bool = option.flag(
        "Include the constant",
        default=True,
        group=MODEL,
        tip="Without it the line is forced through the origin, which is seldom right.",
    )
    centre: bool = option.flag(
        "Centre powers and interactions",
        group=MODEL,
        tip="Subtract its mean from each number that is in a power or an interaction, so that "
        "the lower terms describe a typical case.",
    )
    weights: ColumnId | None = option.variable(
        "Precision weight (WLS)",
        required=False,
        group=MODEL,
        tip="Cases with a larger weight are taken to be measured more precisely.",
    )
    frequency: ColumnId | None = option.variable(
        "Frequency weight",
        required=False,
        group=MODEL,
        tip="How many cases each row stands for: SPSS's Weight Cases.",
    )
    case_label: ColumnId | None = option.variable(
        "Name cases by",
        Accepts.ANYTHING,
        required=False,
        group=MODEL,
        tip="Names cases in plots and tables. Left empty, a text column of IDs is used.",
    )
    entry: float = option.number(
        "Stepwise: enter at p ≤",
        0.05,
        least=0.001,
        most=0.999,
        decimals=3,
        group=MODEL,
        tip="For stepwise and forward blocks: SPSS's PIN.",
    )
    removal: float = option.number(
        "Stepwise: remove at p ≥",
        0.10,
        least=0.001,
        most=0.999,
        decimals=3,
        group=MODEL,
        tip="For stepwise and backward blocks: SPSS's POUT.",
    )

    confidence: float = option.number(
        "Confidence level (%)",
        95.0,
        least=50,
        most=99.99,
        group=STATISTICS,
        tip="For every interval. Tests are read at the matching level: .05 for 95%.",
    )
    strength: bool = option.flag(
        "Strength of prediction",
        default=True,
        in_all=True,
        group=STATISTICS,
        tip="Unbiased R², its exact interval, and how well the model should predict new cases.",
    )
    change: bool = option.flag(
        "R² change",
        in_all=True,
        group=STATISTICS,
        tip="What each model adds to the last. Always shown when there are several.",
    )
    descriptives: bool = option.flag(
        "Descriptives and correlations",
        in_all=True,
        group=STATISTICS,
        tip="Means, standard deviations and correlations of the cases used.",
    )
    partial: bool = option.flag(
        "Part and partial correlations",
        in_all=True,
        group=STATISTICS,
        tip="Each predictor's zero-order, partial and part correlation, and sr².",
    )
    beta_intervals: bool = option.flag(
        "Intervals for Beta",
        in_all=True,
        group=STATISTICS,
        tip="Confidence intervals for the standardized coefficients.",
    )
    collinearity: bool = option.flag(
        "Collinearity diagnostics",
        in_all=True,
        group=STATISTICS,
        tip="Tolerance, VIF, generalized VIF, eigenvalues and condition indices.",
    )
    entered: bool = option.flag(
        "Entered and excluded variables",
        in_all=True,
        group=STATISTICS,
        tip="What entered at each step, and what each of the others would add.",
    )
    durbin_watson: bool = option.flag(
        "Durbin-Watson",
        in_all=True,
        group=STATISTICS,
        tip="Whether residuals in neighbouring rows are alike. Near 2 they are not.",
    )
    residual_statistics: bool = option.flag(
        "Residuals statistics",
        in_all=True,
        group=STATISTICS,
        tip="The range, mean and spread of predicted values, residuals and distances.",
    )
    simple_slopes: bool = option.flag(
        "Simple slopes of interactions",
        default=True,
        in_all=True,
        group=STATISTICS,
        tip="The slope of one variable at several values of the other, with a plot.",
    )
    adjusted_means: bool = option.flag(
        "Adjusted means of categories",
        in_all=True,
        group=STATISTICS,
        tip="Each category's expected outcome if all were alike on the other predictors.",
    )
    coefficient_plot: bool = option.flag(
        "Coefficient plot",
        in_all=True,
        group=STATISTICS,
        tip="Each predictor's Beta with its interval.",
    )

    robust: bool = option.flag(
        "Robust standard errors (HC3)",
        group=ROBUST,
        tip="Tests and intervals that hold when the residuals' spread is unequal.",
    )
    bootstrap: bool = option.flag(
        "Bootstrap the coefficients",
        group=ROBUST,
        tip="Percentile and BCa intervals from refitting to resampled cases.",
    )
    resamples: int = option.number(
        "Resamples", 2000, least=100, most=100_000, decimals=0, group=ROBUST
    )
    seed: int = option.number(
        "Seed",
        1,
        least=0,
        most=2**31 - 1,
        decimals=0,
        group=ROBUST,
        tip="The same seed gives the same resamples.",
    )

    checks: bool = option.flag(
        "Assumption checks",
        default=True,
        in_all=True,
        group=CHECKS,
        tip="A verdict on each assumption, with the reason and what can be done.",
    )
    casewise: bool = option.flag(
        "Casewise diagnostics",
        default=True,
        in_all=True,
        group=CHECKS,
        tip="The unusual cases, and why each is listed.",
    )
    textbook: bool = option.flag(
        "Textbook figures",
        default=True,
        in_all=True,
        group=CHECKS,
        tip="The counts that course notes ask for, beside what chance alone would give.",
    )
    without: tuple[int, ...] = option.rows(
        "Compare without these cases",
        group=CHECKS,
        tip="Shows the results with and without them. Nothing is excluded.",
    )

    residual_kind: str = option.choice(
        "Residuals in plots",
        {
            "deleted": "Studentized deleted",
            "studentized": "Studentized",
            "standardized": "Standardized",
            "raw": "Raw",
        },
        group=PLOTS,
    )
    plot_residuals: bool = option.flag("Residuals by predicted value", default=True, group=PLOTS)
    plot_qq: bool = option.flag("Normal Q-Q", default=True, group=PLOTS)
    plot_cook: bool = option.flag("Cook's distance", default=True, group=PLOTS)
    plot_leverage: bool = option.flag("Residuals by leverage", default=True, group=PLOTS)
    plot_predictors: bool = option.flag("Residuals by each predictor", in_all=True, group=PLOTS)
    plot_order: bool = option.flag("Residuals in row order", in_all=True, group=PLOTS)
    plot_scale: bool = option.flag("Scale-location", in_all=True, group=PLOTS)
    plot_histogram: bool = option.flag("Histogram of residuals", in_all=True, group=PLOTS)
    plot_pp: bool = option.flag("Normal P-P", in_all=True, group=PLOTS)
    plot_observed: bool = option.flag("Observed by predicted", in_all=True, group=PLOTS)
    plot_partial: bool = option.flag("Partial regression plots", in_all=True, group=PLOTS)
    plot_dfbetas: bool = option.flag("DFBETAS", in_all=True, group=PLOTS)

    residual_cutoff: float = option.number("Standardized residual", 2.0, 0.5, 10, group=CUT_OFFS)
    deleted_cutoff: float = option.number("Deleted residual, mild", 2.5, 0.5, 10, group=CUT_OFFS)
    outlier_cutoff: float = option.number("Deleted residual, severe", 3.0, 0.5, 10, group=CUT_OFFS)
    cook_cutoff: float = option.number("Cook's distance", 1.0, 0.0001, 100, 4, group=CUT_OFFS)
    variance_cutoff: float = option.number("Variance ratio", 1.5, 1, 100, group=CUT_OFFS)
    correlation_cutoff: float = option.number("Predictor correlation", 0.7, 0.01, 1, group=CUT_OFFS)
    vif_cutoff: float = option.number("VIF", 10.0, 1, 1000, 1, group=CUT_OFFS)

    predict: bool = option.flag(
        "Predict a new case",
        group=PREDICTION,
        tip="A form among the results, with a field for each predictor.",
    )
    new_case: tuple[Case, ...] = option.cases(
        "Case in the form", group=PREDICTION, tip="Shown with --predict."
    )
    kept_cases: tuple[Case, ...] = option.cases(
        "Kept predictions", group=PREDICTION, switch="predict-at", tip="Repeat for more cases."
    )

    plain_words: bool = option.flag(
        "In plain words",
        default=True,
        in_all=True,
        group=WRITE_UP,
        tip="What the model says, in the names of your variables.",
    )
    apa: bool = option.flag(
        "APA 7 paragraph",
        default=True,
        in_all=True,
        group=WRITE_UP,
        tip="A results paragraph to copy into a paper.",
    )
    apa_table: bool = option.flag(
        "APA 7 table", in_all=True, group=WRITE_UP, tip="Every step of the model in one table."
    )

    @property
    def level(self) -> float:
        return self.confidence / 100

    def only(self, *wanted: str) -> "Regression":
        """With these fields and groups of fields as they are, and all others at their defaults."""
        chosen = (n for n, declared in options_of(self).items() if {n, declared.group} & {*wanted})
        return Regression(**{name: getattr(self, name) for name in chosen})
