"""The .regdesk file: a zip of versioned JSON and plain arrays.

resources/manual/projects.md describes the format.
"""

from regdesk.project.file.reading import open_project
from regdesk.project.file.writing import save_project

__all__ = ["open_project", "save_project"]
