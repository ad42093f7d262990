"""Compare groups: t tests and the analysis of variance, chosen by what the boxes hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.analyses.compare.names import are_occasions
from regdesk.analyses.model_kinds import few_categories
from regdesk.analyses.modelling.options import ERRORS, DesignOptions
from regdesk.analyses.option import STATISTICS, Accepts
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.terms import VcovRequest
from regdesk.results.actions import Action, SetOptions

REPEATED, PLANNED = "Repeated measures", "Planned contrasts"
CONTRASTS = {"none": "None", "control": "Each against a control", "trend": "A trend"}

_MOST_CODES = 6


@dataclass(frozen=True)
class Compare(DesignOptions):
    name: ClassVar[str] = "compare"
    title: ClassVar[str] = "Compare groups"
    job: ClassVar[Job | None] = Job.COMPARE
    summary: ClassVar[str] = "Test whether means differ: t tests, ANOVA, ANCOVA, repeated measures."

    dependent: tuple[ColumnId, ...] = option.variables(
        "Outcome",
        Accepts.ANYTHING,
        unless=("repeated",),
        tip="The number whose means you compare. Several outcomes share one table.",
    )
    group: tuple[ColumnId, ...] = option.variables(
        "Groups",
        Accepts.ANYTHING,
        most=4,
        unless=("repeated", "against"),
        tip="One factor or several. They are crossed, so their interactions are tested too.",
    )
    repeated: tuple[ColumnId, ...] = option.variables(
        "Repeated measurements",
        least=0,
        most=60,
        formerly="pair",
        tip="In place of Outcome: one measure taken more than once, such as before and after.",
    )
    covariates: tuple[ColumnId, ...] = option.variables(
        "Covariates", least=0, tip="Numbers to adjust the means for, such as age: an ANCOVA."
    )
    against: float | None = option.number(
        "Or compare with the value",
        None,
        decimals=6,
        tip="Tests the outcome's mean against this value: a one-sample t test.",
    )

    within_factors: str = option.lines(
        "What is repeated",
        lines=2,
        example="Time",
        switch="within",
        group=REPEATED,
        tip="A name, such as Time. For two factors, give each a line with its number of levels, "
        "as in “Dose 2”, or with their names, as in “Dose: low, high”. The last changes fastest.",
    )
    mixed: bool = option.flag(
        "Keep cases with gaps",
        group=REPEATED,
        tip="The sentences and the plot then rest on a mixed model of every measurement.",
    )

    planned: str = option.choice("Contrasts", CONTRASTS, group=PLANNED)
    contrast: str = option.lines(
        "Your own weights",
        lines=3,
        example="2 -1 -1",
        group=PLANNED,
        tip="A line for each contrast, with a weight for each group in their order.",
    )
    contrasted: str = option.picked("The factor that is contrasted", group=PLANNED)
    control: str = option.picked("The control group", group=PLANNED)

    ranks: bool = option.flag(
        "Rank test",
        in_all=True,
        group=STATISTICS,
        tip="Mann-Whitney, Kruskal-Wallis, Wilcoxon or Friedman: for ratings, skew and outliers.",
    )
    picture_tests: bool = option.flag(
        "Distribution of t or F", group=STATISTICS, tip=option.PICTURE_TIP
    )
    confidence: float = option.confidence()

    cluster: ColumnId | None = option.variable(
        "Cases are grouped by", Accepts.ANYTHING, required=False, group=ERRORS, hidden=True
    )
    """Proposes a grouping, until the study's design settles it."""

    def __post_init__(self) -> None:
        """Other analyses hand over their outcome, or their groups, as one column."""
        for box in ("dependent", "group"):
            if not isinstance(given := getattr(self, box), tuple):
                object.__setattr__(self, box, () if given is None else (given,))

    def errors(self) -> VcovRequest:
        return replace(super().errors(), cluster=self.cluster)

    def about(self, data: Dataset) -> str:
        boxes = (*self.dependent, *self.repeated), self.group
        names = (listed((data[c].name for c in box if c in data), 3) for box in boxes)
        return " by ".join(filter(None, names))

    def starters(self, data: Dataset) -> tuple[Action, ...]:
        return (self.as_repeated("Compare them with each other"),) if self.dependent[1:] else ()

    def as_repeated(self, label: str) -> SetOptions:
        measures = tuple(dict.fromkeys((*self.dependent, *self.repeated)))
        return SetOptions(label, {"dependent": (), "repeated": measures})

    def taking(self, column: Column, data: Dataset) -> "Compare":
        """Measurements that come before the groups are outcomes, and later ones are covariates."""
        if column.id in (*self.dependent, *self.repeated, *self.group, *self.covariates):
            return self
        measures = [data[c] for c in (*self.dependent, *self.repeated) if c in data]
        if column.is_category or (measures and _seems_coded(column, measures)):
            return replace(self, group=(*self.group, column.id))
        if measures and are_occasions([each.name for each in (*measures, column)]):
            in_order = tuple(c.id for c in data.columns if c in (*measures, column))
            # A baseline that comes after its outcome and the groups is there to be adjusted for.
            if not (self.group and self.dependent and in_order[0] == column.id):
                return replace(self, dependent=(), repeated=in_order)
        if measures and self.group and len(self.repeated) != 1:
            return replace(self, covariates=(*self.covariates, column.id))
        if self.repeated:
            return replace(self, repeated=(*self.repeated, column.id))
        return replace(self, dependent=(*self.dependent, column.id))

    @property
    def for_testing(self) -> "Compare":
        """Without the options that only add to the page, so that those need no refit."""
        shown = (
            "planned",
            "contrast",
            "contrasted",
            "control",
            "ranks",
            "picture_tests",
            "hypotheses",
        )
        return replace(self, **{name: getattr(Compare, name) for name in shown})

    @property
    def level(self) -> float:
        return self.confidence / 100


def _seems_coded(column: Column, measures: Sequence[Column]) -> bool:
    """Whether a few numbers name groups. Ratings on the outcome's own scale do not."""
    if are_occasions([each.name for each in (*measures, column)]):
        return False
    codes = few_categories(column)
    is_like_them = len(codes) > 2 and codes in map(few_categories, measures)
    return 0 < len(codes) <= _MOST_CODES and not is_like_them
