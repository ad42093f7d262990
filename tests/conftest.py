import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from hypothesis import settings
from PySide6.QtGui import QGuiApplication

import regdesk  # noqa: F401  (sets the number of BLAS threads before numpy loads)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def empty_clipboard():
    """The offscreen clipboard outlives Python, and crashes at exit if it still holds a copy."""
    yield
    if QGuiApplication.instance():
        QGuiApplication.clipboard().clear()
