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
