import pytest

from regdesk.export.saving import save_report
from regdesk.render.style import Style


@pytest.fixture
def saved(qapp, tmp_path):
    def save(report, suffix, **style):
        path = tmp_path / f"results{suffix}"
        save_report(report, path, Style(**style))
        return path

    return save
