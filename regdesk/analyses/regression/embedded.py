"""A linear regression that another analysis runs as one of its steps."""

from dataclasses import dataclass, replace

from regdesk.analyses.models.options import Specification
from regdesk.analyses.regression.options import Regression
from regdesk.data.column import ColumnId


@dataclass(frozen=True)
class EmbeddedRegression(Regression):
    """With two parts of a Specification that are nobody's to choose."""

    needed: tuple[ColumnId, ...] = ()
    focal: ColumnId | None = None

    def specification(self) -> Specification:
        return replace(super().specification(), needed=self.needed, focal=self.focal)
