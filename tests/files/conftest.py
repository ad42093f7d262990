from functools import partial

import pytest

from regdesk.files.text import reader
from tests.files.opening import opened


@pytest.fixture
def read(tmp_path):
    return partial(opened, tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    """A file of a hundred rows takes the road of one of a million."""
    for name in ("SMALL_FILE", "HEAD", "BLOCK"):
        monkeypatch.setattr(reader, name, 300)


@pytest.fixture
def column_of(read):
    def column_of(*texts, **settings):
        rows = "".join(f"{row}\t{text}\n" for row, text in enumerate(texts))
        imported = read("Row\tx\n" + rows, **settings)
        return imported.data.named("x"), imported

    return column_of
