"""The user's own heading and words, placed between results like any analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Text
from regdesk.work import Checkpoint


@dataclass(frozen=True)
class Note:
    name: ClassVar[str] = "note"
    title: ClassVar[str] = "Note"
    summary: ClassVar[str] = "Put your own heading and words between results."

    heading: str = option.text("Heading")
    text: str = option.text("Text", lines=14)

    def run(self, data: Dataset, checkpoint: Checkpoint) -> Iterator[Block]:
        for number, paragraph in enumerate(filter(str.strip, self.text.splitlines())):
            yield Text(f"paragraph {number}", paragraph)
