"""The options that models share. A stage that needs one group of them is given that group alone."""

from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import ClassVar, TypeVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.analyses.option import STATISTICS, Accepts, Case
from regdesk.claims import Hypothesis
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.terms import Specification, TermBlock, VcovRequest
from regdesk.work import Refusal

MODEL = "Model"
ERRORS = "Groups and standard errors"
MISSING = "Missing values"
CHECKS = "Checks"
PLOTS = "Plots"
PREDICTION = "Prediction"
WRITE_UP = "Write-up"

BLOCKS_TIP = "Each block is added to those before it, on the same cases."

Part = TypeVar("Part")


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


class _AtALevel:
    confidence: float
    """In per cent. Each analysis makes it a field itself, at its own place in the picker."""


@dataclass(frozen=True, kw_only=True)
class DesignOptions(_AtALevel):
    """For every analysis that tests something, and so obeys the study's design."""

    classical: bool = option.flag(
        "Always use classical errors",
        group=ERRORS,
        tip="Sentences then follow SPSS's table, whatever the design and the checks.",
    )
    hypotheses: tuple[Hypothesis, ...] = option.hypotheses("Hypotheses", hidden=True)
    hypothesis_form: bool = option.flag("The form for hypotheses", hidden=True)

    @property
    def marked(self) -> tuple[Hypothesis, ...]:
        """The hypotheses without their words, so that rewording one refits nothing."""
        return tuple(replace(hypothesis, words="") for hypothesis in self.hypotheses)

    def errors(self) -> VcovRequest:
        return VcovRequest(classical=self.classical, level=self.confidence / 100)


@dataclass(frozen=True, kw_only=True)
class ErrorOptions(DesignOptions):
    cluster: ColumnId | None = option.variable(
        "Cases are grouped by", Accepts.ANYTHING, required=False, group=ERRORS, hidden=True
    )
    """Proposes a grouping, until the study's design settles it."""
    robust: bool = option.flag(
        "Robust standard errors (HC3)",
        group=ERRORS,
        tip="Use them even where the spread looks equal.",
    )

    def errors(self) -> VcovRequest:
        return VcovRequest(self.cluster, self.classical, self.robust, self.confidence / 100)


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
        "Adjusted means and their pairs",
        in_all=True,
        group=STATISTICS,
        tip="Each category's expected outcome if all were alike on the other predictors.",
    )
    crude: bool = option.flag(
        "Crude and adjusted effects",
        group=STATISTICS,
        tip="Each predictor's effect alone beside its effect in the model, on the same cases.",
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


@dataclass(frozen=True)
class _TermOptions:
    dependent: ColumnId | None = option.variable(
        "Outcome", tip="What you want to predict: SPSS's Dependent."
    )
    blocks: tuple[TermBlock, ...] = option.blocks("Predictors", stepwise=False, tip=BLOCKS_TIP)
    logged: tuple[ColumnId, ...] = option.marks("Log", "log({})", switch="log")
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
        tip="For this model alone. Left empty, Data ▸ Name cases by decides.",
    )


# The picker shows the fields of the last base first.
@dataclass(frozen=True)
class ModelOptions(DesignOptions, PredictionOptions, CheckOptions, ReportOptions, _TermOptions):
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

    @property
    def check_options(self) -> CheckOptions:
        return self.part(CheckOptions)

    def part(self, group: type[Part]) -> Part:
        """These options as one of their bases, which can read none of the rest."""
        names = (field.name for field in fields(group))  # type: ignore[arg-type]
        return group(**{name: getattr(self, name) for name in names})


@dataclass(frozen=True)
class SingleLevelOptions(ImputationOptions, ErrorOptions, ModelOptions):
    """For a model that takes its cases as independent, and so may need other errors."""


@dataclass(frozen=True)
class PathOptions:
    """What mediation and moderation share: X's relation to Y, as in PROCESS."""

    job: ClassVar[Job | None] = Job.REGRESSION

    dependent: ColumnId | None = option.variable("Outcome (Y)", Accepts.AS_TYPED, switch="y")
    x: ColumnId | None = option.variable(
        "Predictor (X)", Accepts.AS_TYPED, tip="A number, or categories such as conditions."
    )
    _: KW_ONLY
    reference: str | None = option.category(
        "Compare X's categories with", of="x", group=STATISTICS, switch="reference"
    )
    confidence: float = option.confidence()

    def check_roles_differ(self, data: Dataset, *others: ColumnId) -> None:
        roles = [column for column in (self.dependent, self.x, *others) if column is not None]
        if twice := {data[column].name for column in roles if roles.count(column) > 1}:
            raise Refusal(f"{listed(sorted(twice))} can play only one part. Keep it in one box.")
