"""The options that models share. A stage that needs one group of them is given that group alone."""

from dataclasses import dataclass, fields
from typing import ClassVar, TypeVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.analyses.option import Accepts, Case, TermBlock
from regdesk.data.column import ColumnId

MODEL = "Model"
ERRORS = "Groups and standard errors"
MISSING = "Missing values"
STATISTICS = "Statistics"
CHECKS = "Checks"
PLOTS = "Plots"
PREDICTION = "Prediction"
WRITE_UP = "Write-up"

BLOCKS_TIP = "Each block is added to those before it, on the same cases."

Part = TypeVar("Part")


@dataclass(frozen=True)
class Specification:
    """All that decides a model's cases and columns."""

    dependent: ColumnId
    blocks: tuple[TermBlock, ...]
    logged: tuple[ColumnId, ...] = ()
    centre: bool = False
    intercept: bool = True
    weights: ColumnId | None = None
    frequency: ColumnId | None = None
    case_label: ColumnId | None = None
    needed: tuple[ColumnId, ...] = ()
    """Further columns that a case must have, such as its exposure or its group."""
    categorical: bool = False
    """The outcome is read as categories."""
    rescaled: bool = False
    """The frequencies are survey weights, and are scaled to add up to the number of rows."""
    focal: ColumnId | None = None
    """In an interaction, the variable whose slopes are wanted."""


@dataclass(frozen=True, kw_only=True)
class PredictionOptions:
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


@dataclass(frozen=True, kw_only=True)
class ErrorOptions:
    cluster: ColumnId | None = option.variable(
        "Cases are grouped by",
        Accepts.ANYTHING,
        required=False,
        group=ERRORS,
        tip="The school, patient or firm that each row belongs to. Left empty, it is looked for.",
    )
    classical: bool = option.flag(
        "Always use classical errors",
        group=ERRORS,
        tip="Sentences then follow SPSS's table, whatever the checks find.",
    )
    robust: bool = option.flag(
        "Robust standard errors (HC3)",
        group=ERRORS,
        tip="Use them even where the spread looks equal.",
    )


@dataclass(frozen=True, kw_only=True)
class ImputationOptions:
    impute: bool = option.flag(
        "Impute missing values",
        group=MISSING,
        tip="Multiple imputation: uses the incomplete cases too. Your data are not changed.",
    )
    imputations: int | None = option.number(
        "Imputations",
        None,
        least=2,
        most=500,
        decimals=0,
        group=MISSING,
        tip="Left empty, it follows the share of incomplete cases.",
    )
    auxiliary: tuple[ColumnId, ...] = option.variables(
        "Auxiliary variables",
        Accepts.ANYTHING,
        least=0,
        group=MISSING,
        tip="Not in the model, but they help to guess the missing values.",
    )


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    checks: bool = option.flag(
        "Assumption checks",
        default=True,
        in_all=True,
        group=CHECKS,
        tip="A verdict on each assumption, with the reason and what can be done.",
    )
    without: tuple[int, ...] = option.rows(
        "Compare without these cases",
        group=CHECKS,
        tip="Shows the results with and without them. Nothing is excluded.",
    )


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    confidence: float = option.number(
        "Confidence level (%)",
        95.0,
        least=50,
        most=99.99,
        group=STATISTICS,
        tip="For every interval. Tests are read at the matching level: .05 for 95%.",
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
        tip="Each predictor's effect with its interval.",
    )
    plain_words: bool = option.flag(
        "In plain words",
        default=True,
        in_all=True,
        group=WRITE_UP,
        tip="What the model says, in the names of your variables.",
    )
    apa: bool = option.flag(
        "APA 7 write-up",
        default=True,
        in_all=True,
        group=WRITE_UP,
        tip="Paragraphs of results to copy into a paper.",
    )
    apa_table: bool = option.flag(
        "APA 7 table", in_all=True, group=WRITE_UP, tip="Every step of the model in one table."
    )

    @property
    def level(self) -> float:
        return self.confidence / 100


@dataclass(frozen=True)
class _TermOptions:
    dependent: ColumnId | None = option.variable(
        "Outcome", tip="What you want to predict: SPSS's Dependent."
    )
    blocks: tuple[TermBlock, ...] = option.blocks("Predictors", stepwise=False, tip=BLOCKS_TIP)
    logged: tuple[ColumnId, ...] = option.marks("Log", switch="log")
    centre: bool = option.flag(
        "Centre powers and interactions",
        group=MODEL,
        tip="Subtract its mean from each number that is in a power or an interaction, so that "
        "the lower terms describe a typical case.",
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


# The picker shows the fields of the last base first.
@dataclass(frozen=True)
class ModelOptions(PredictionOptions, CheckOptions, ReportOptions, _TermOptions):
    """The base of every model's options. A family may declare any of them again."""

    job: ClassVar[Job | None] = Job.REGRESSION

    def specification(self) -> Specification:
        assert self.dependent is not None
        return Specification(
            self.dependent,
            self.blocks,
            self.logged,
            self.centre,
            frequency=self.frequency,
            case_label=self.case_label,
        )

    def part(self, group: type[Part]) -> Part:
        """These options as one of their bases, which can read none of the rest."""
        names = (field.name for field in fields(group))  # type: ignore[arg-type]
        return group(**{name: getattr(self, name) for name in names})


@dataclass(frozen=True)
class SingleLevelOptions(ImputationOptions, ErrorOptions, ModelOptions):
    """For a model that takes its cases as independent, and so may need other errors."""
