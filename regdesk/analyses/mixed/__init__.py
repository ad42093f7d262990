"""The linear mixed model: cases in groups, each group with its own level and perhaps slope."""

from dataclasses import dataclass, replace
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.models.options import BLOCKS_TIP, ModelOptions, Specification
from regdesk.analyses.option import Accepts, Term, TermBlock
from regdesk.data.column import ColumnId


@dataclass(frozen=True)
class Mixed(ModelOptions):
    name: ClassVar[str] = "mixed"
    title: ClassVar[str] = "Mixed model"
    summary: ClassVar[str] = "Predict an amount where cases come in groups, or are measured often."

    blocks: tuple[TermBlock, ...] = option.blocks(
        "Predictors", required=False, stepwise=False, tip=BLOCKS_TIP
    )
    group: ColumnId | None = option.variable(
        "Cases are grouped by",
        Accepts.ANYTHING,
        role="cluster",
        tip="The school, person or firm that each row belongs to. Each gets a level of its own.",
    )
    slope: ColumnId | None = option.variable(
        "Let this effect differ between groups",
        Accepts.ANYTHING,
        required=False,
        tip="A random slope: each group gets its own. The variable also counts as a predictor.",
    )

    def specification(self) -> Specification:
        assert self.group is not None
        *earlier, last = self.blocks or (TermBlock(),)
        if self.slope is not None and not any(
            term.columns == (self.slope,) for block in self.blocks for term in block.terms
        ):
            last = TermBlock((*last.terms, Term((self.slope,))))
        return replace(super().specification(), blocks=(*earlier, last), needed=(self.group,))
