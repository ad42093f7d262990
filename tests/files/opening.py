"""Files for tests, and what was read from them."""

from regdesk.data.import_settings import ImportSettings
from regdesk.files.reading import read_file


def opened(folder, content, name="data.csv", **settings):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_file(path, ImportSettings(**settings))


def entries(column):
    return [column.cells.at(row) for row in range(len(column.cells))]


def table(imported):
    return {column.name: entries(column) for column in imported.data.columns}


def said(imported):
    """What reaches a user even without the window."""
    return " ".join(imported.messages)
