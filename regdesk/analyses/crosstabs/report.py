"""The results, in reading order."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.cases import complete_cases
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.data.dataset import Dataset
from regdesk.data.work import Checkpoint
from regdesk.results.blocks import Block
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form


def report(options: Crosstabs, data: Dataset, checkpoint: Checkpoint) -> Iterator[Block]:
    columns = [data[column] for column in (options.rows, options.columns) if column is not None]
    yield complete_cases(data, [column.id for column in columns]).count
    valid = Heading("N", form=Form.COUNT)
    rows = tuple(
        Row((column.name,), {valid: int(np.count_nonzero(data.included & ~column.missing))})
        for column in columns
    )
    yield Table("valid", "Case Processing Summary", ("",), (valid,), rows)
