import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from regdesk.export.saving import FORMATS, save_report
from regdesk.plots.handover import serve_until
from regdesk.render.style import Style
from regdesk.results.blocks import Report
from regdesk.results.table import Row, Table
from regdesk.work import Refusal
from tests.sample_results import N, report

BARE_TABLES = (
    Table("no rows", "No rows", ("",), (), ()),
    Table("no labels", "", (), (N,), (Row((), {N: 3.0}), Row((), {}))),
)

pytestmark = pytest.mark.usefixtures("qapp")


def test_an_unknown_suffix_is_refused_with_the_ones_that_work(tmp_path):
    with pytest.raises(Refusal, match=r"results\.doc\b.*\.docx"):
        save_report(report(), tmp_path / "results.doc", Style())
    assert not list(tmp_path.iterdir())


def test_a_folder_that_is_gone_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"results\.pdf could not be saved"):
        save_report(report(), tmp_path / "gone" / "results.pdf", Style())


@pytest.mark.parametrize("suffix", FORMATS)
def test_cancelling_leaves_the_older_file_whole(tmp_path, suffix):
    def cancel(share):
        if share > 0.7:
            raise KeyboardInterrupt

    path = tmp_path / f"results{suffix}"
    path.write_text("older")
    with pytest.raises(KeyboardInterrupt):
        save_report(report(), path, Style(), cancel)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "older")


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_format_is_written_on_another_thread_with_rising_progress(tmp_path, suffix):
    shares, path = [], tmp_path / f"Résultats 年{suffix.upper()}"
    with ThreadPoolExecutor(1) as thread:
        serve_until(saved := thread.submit(save_report, report(), path, Style(), shares.append))
    saved.result()
    assert path.stat().st_size > 5000
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("made", [Report(()), report(*BARE_TABLES)])
def test_a_report_with_nothing_in_it_still_makes_a_file(tmp_path, suffix, made):
    save_report(made, tmp_path / f"empty{suffix}", Style())
    assert (tmp_path / f"empty{suffix}").stat().st_size > 0


def test_it_needs_no_display_and_no_application(tmp_path):
    script = (
        "import sys, pathlib; from tests.sample_results import report;"
        "from regdesk.export.saving import save_report; from regdesk.render.style import Style;"
        "save_report(report(), pathlib.Path(sys.argv[1]), Style())"
    )
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "results.pdf"],
        env={name: value for name, value in os.environ.items() if name not in unset},
        cwd=Path(__file__).parents[2],
        check=True,
    )
    assert (tmp_path / "results.pdf").read_bytes().startswith(b"%PDF")
