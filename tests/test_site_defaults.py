import re
import sys
from pathlib import Path

import pytest

from regdesk.analyses.regression import Regression
from regdesk.site_defaults import SiteDefaults, read_site_defaults
from regdesk.work import Refusal

EXAMPLE = Path(__file__).parents[1] / "installer" / "regdesk.example.ini"


@pytest.fixture
def read(tmp_path):
    def written_and_read(text, encoding="utf-8"):
        (tmp_path / "regdesk.ini").write_text(text, encoding)
        return read_site_defaults(tmp_path / "regdesk.ini")

    return written_and_read


def test_the_file_is_looked_for_beside_the_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "RegDesk.exe"))
    assert read_site_defaults() == SiteDefaults()
    (tmp_path / "regdesk.ini").write_text("[general]\nrecent_files = no")
    assert not read_site_defaults().recent_files


def test_every_setting_as_notepad_saves_it(read, tmp_path):
    site = read(
        '[General]\nTable_Style = APA\ninterpretations = No\ncourse_folder = "Kurs 100% Ω"\n'
        "[Regression]\nvif_cutoff = 5\nrobust = on\nresidual_kind = Raw\n",
        "utf-8-sig",
    )
    assert (site.look, site.readings, site.recent_files) == ("apa", False, True)
    assert site.course_folder == tmp_path / "Kurs 100% Ω"
    assert site.start_of(Regression) == Regression(vif_cutoff=5, robust=True, residual_kind="raw")


def test_a_course_folder_may_name_a_variable(read, tmp_path, monkeypatch):
    monkeypatch.setenv("SHARE", str(tmp_path / "share"))
    assert read("[general]\ncourse_folder = ${SHARE}/data").course_folder == tmp_path / "share/data"


def test_the_example_changes_nothing_and_shows_the_real_defaults(read):
    assert read(EXAMPLE.read_text()).start_of(Regression) == Regression()
    site = read(re.sub(r"(?m)^#(?=\w)", "", EXAMPLE.read_text()))
    assert site == SiteDefaults(options=site.options)
    assert site.start_of(Regression) == Regression()
    assert set(site.options["regression"]) == {n for n in vars(Regression()) if "cutoff" in n}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("table_style = apa", "under a heading"),
        ("[generel]", r"\[generel\] is not a setting"),
        ("[DEFAULT]\ntable_style = apa", r"\[default\] is not a setting"),
        ("[general]\ntablestyle = apa", "tablestyle is not a setting"),
        ("[general]\ntable_style = mla", "table_style must be spss or apa"),
        ("[general]\nrecent_files = never", "recent_files must be yes or no"),
        ("[general]\nrecent_files", "line 2"),
        ("[regression]\nvif_cutoff = 2,5", "vif_cutoff must be a number, with a point"),
        ("[regression]\nvif_cutoff = nan", "from 1 to 1000"),
        ("[regression]\nvif_cutoff = 0", "from 1 to 1000"),
        ("[regression]\ndependent = Age", "dependent is not a setting"),
    ],
)
def test_a_fault_is_named(read, text, cause):
    with pytest.raises(Refusal, match=rf"regdesk\.ini has a fault: .*{cause}"):
        read(text)


def test_a_file_from_powershell_is_told_to_be_utf_8(read):
    with pytest.raises(Refusal, match="saved as UTF-8"):
        read("[general]", "utf-16")


def test_a_file_that_cannot_be_read_is_not_passed_over(tmp_path):
    with pytest.raises(Refusal, match="cannot be read"):
        read_site_defaults(tmp_path)
