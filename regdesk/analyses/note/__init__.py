"""The user's own heading and words, placed between results like any analysis."""

from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job


@dataclass(frozen=True)
class Note:
    name: ClassVar[str] = "note"
    title: ClassVar[str] = "Note"
    job: ClassVar[Job | None] = None
    summary: ClassVar[str] = "Put your own heading and words between results."

    heading: str = option.text("Heading")
    text: str = option.text("Text", lines=14)
