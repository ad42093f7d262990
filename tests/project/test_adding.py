"""Files that are joined or appended: at first, after saving, and on Reload."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.scope import Scope
from regdesk.cli import main
from regdesk.data import edits, sheet
from regdesk.data.adding.preview import preview
from regdesk.data.adding.proposing import key_of
from regdesk.data.adding.records import Append, Join
from regdesk.data.adding.words import account_of_appending, account_of_joins
from regdesk.data.cells import Cells
from regdesk.data.rules import Ground, Rule
from regdesk.data.stacking import stackings_of
from regdesk.files.reading import read_file
from regdesk.project.adding import with_file_added
from regdesk.project.file import open_project, save_project
from regdesk.project.meaning import with_conditions_followed
from regdesk.project.project import Item, Origin, Project
from regdesk.project.rebinding import rebinding
from regdesk.project.report import report_of
from regdesk.project.rows import delete_rows
from regdesk.project.stacking import with_columns_stacked
from regdesk.work import Refusal
from tests.contents import table
from tests.tables import designed

PEOPLE = "Code,Age,Sex\nKPL644,21,m\nWKE528,34,f\nSJW617,45,f\nMCL413,29,m\nMDA929,52,f\n"
LATER = "Who,Mood,Age\nmda 929,7,53\nKPL644,3,22\nSJW671,5,46\nZZZ000,1,30\nKPL644,9,22\n"
MORE = "code,Sex,Town\nAAA111,F,Leeds\nBBB222,M,York\n"


class Study:
    """A project on people.csv, in a folder whose files the test rewrites."""

    def __init__(self, folder, text=PEOPLE):
        self.folder = folder
        path = self.write("people", text)
        self.project = Project(read_file(path).data).as_read_from(path)

    @property
    def data(self):
        return self.project.data

    def write(self, name, text):
        (path := self.folder / f"{name}.csv").write_text(text, "utf-8")
        return path

    def edit(self, change, *given):
        self.project = self.project.with_data(change(self.data, *given))

    def type(self, name, row, entry):
        place = self.data.columns.index(self.data.named(name))
        self.edit(sheet.write, np.array([row]), [place], [sheet.Entries(Cells.of([entry]))])

    def mark(self, name, **settings):
        self.edit(edits.replace_column, replace(self.data.named(name), **settings))

    def join(self, text=LATER, by="Code", confirm=False, **choices):
        file = read_file(path := self.write("later", text)).data
        join = Join(path=path, keys=(key_of(self.data.named(by), file.columns[0]),), **choices)
        if confirm:
            near = preview(self.data, file, join).near_misses
            join = replace(join, confirmed=dict(miss.digests for miss, _ in near))
        self.project = with_file_added(self.project, file, join)

    def append(self, text=MORE, name="more", **choices):
        file = read_file(path := self.write(name, text)).data
        self.project = with_file_added(self.project, file, Append(path=path, **choices))

    def leaks(self, *secrets):
        """Save and reopen, and return those of the secrets that the saved file holds."""
        self.reopen()
        with zipfile.ZipFile(self.folder / "work.regdesk") as archive:
            saved = b"".join(map(archive.read, archive.namelist())).lower()
        return [secret for secret in secrets if secret.encode() in saved]

    def reopen(self):
        save_project(self.project, self.folder / "work.regdesk")
        self.project = open_project(self.folder / "work.regdesk")

    def reload(self, source=None):
        files = [(added, read_file(added.path).data) for added in self.data.added]
        origin = Origin(source or self.project.data_file)
        result = rebinding(self.project, read_file(origin.source).data, origin, files=files)
        self.project = result.project
        return result

    def shown(self, name):
        return [self.data.named(name).text(row) for row in range(self.data.row_count)]


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


def test_a_join_keeps_the_rows_and_both_of_two_namesakes(study):
    study.join()
    assert [c.name for c in study.data.columns][3:] == ["Mood", "Age (later)", "In later"]
    assert study.shown("Mood") == ["3", "", "", "", "7"]
    assert study.shown("Age") == ["21", "34", "45", "29", "52"]
    assert study.shown("In later") == ["Yes", "No", "No", "No", "Yes"]


def test_appended_rows_pass_through_formulas_rules_and_the_filter(study):
    study.edit(edits.add_computed, "Double", "2 * Age")
    study.edit(edits.set_screening, [Rule(Ground.OWN, "for being young", "[#1] < 22")])
    study.edit(edits.set_filter, 'Sex = "f"')
    study.append("Code,Age,Sex\nAAA111,18,F\nBBB222,40,F\nCCC333,41,M\n")
    assert study.shown("Double")[5:] == ["36", "80", "82"]
    assert np.flatnonzero(study.data.included).tolist() == [1, 2, 4, 6]


STEPS = {
    "join": lambda study: study.join(confirm=True),
    "join with new cases": lambda study: study.join(adds_unmatched=True),
    "append": Study.append,
    "join and append": lambda study: (study.join(adds_unmatched=True), study.append()),
    "append twice": lambda study: (
        study.append(),
        study.append("Code,Town\nCCC333,Hull\n", "most"),
    ),
    "append and join": lambda study: (study.append(), study.join(LATER + "aaa111,4,60\n")),
}


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("reopens", [False, True])
def test_reloading_unchanged_files_changes_nothing(study, step, reopens):
    study.edit(edits.rename, 1, "Years")
    study.type("Sex", 3, "f")
    study.edit(edits.add_computed, "Double", "2 * Years")
    study.edit(edits.move_column, 3, 2)
    STEPS[step](study)
    study.edit(edits.exclude_rows, [study.data.row_count - 1], "late")
    before = study.data
    if reopens:
        study.reopen()
        assert study.data.added == before.added
    for _ in range(2):
        result = study.reload()
        assert (result.losses, result.doubts, result.disputes) == ([], [], ())
        assert table(study.data) == table(before)
        assert [c.id for c in study.data.columns] == [c.id for c in before.columns]
        assert (study.data.excluded, study.data.added) == (before.excluded, before.added)


def test_reload_reads_both_files_and_keeps_edits_to_either(study):
    study.join(confirm=True)
    study.type("Mood", 0, 4.0)
    study.edit(edits.delete_columns, [study.data.named("Age (later)").id])
    head, *rows = PEOPLE.splitlines()
    study.write("people", "\n".join([head, "ZZZ000,30,f", *reversed(rows)]))
    study.write("later", LATER.replace(",7,", ",8,") + "WKE528,2,35\n")
    result = study.reload()
    assert study.shown("Mood") == ["1", "8", "", "5", "2", "4"]
    assert "Age (later)" not in table(study.data)
    assert result.joins == ["In later.csv, 5 of 6 rows matched."]
    assert not result.may_be_same_cases and not result.losses


@pytest.mark.parametrize("others", [0, 40])
def test_a_deleted_case_comes_back_only_if_the_join_brought_it_back(tmp_path, others):
    study = Study(tmp_path, PEOPLE + "".join(f"X{n}Y{n},{n},f\n" for n in range(others)))
    study.project = delete_rows(study.project, np.array([4]))
    study.join(adds_unmatched=True)
    study.project = delete_rows(study.project, np.array([0]))
    assert "mda 929" in study.shown("Code") and "KPL644" not in study.shown("Code")
    before = table(study.data)
    for _ in range(2):
        study.reopen()
        result = study.reload()
        assert (result.losses, result.doubts, table(study.data)) == ([], [], before)


@pytest.mark.parametrize("others", [0, 40])
@pytest.mark.parametrize("key", ["corrected", "computed"])
def test_a_deleted_case_stays_deleted_though_its_key_was_made_here(tmp_path, key, others):
    study = Study(tmp_path, PEOPLE + "".join(f"X{n}Y{n},{100 + n},f\n" for n in range(others)))
    if key == "corrected":
        study.type("Code", 3, "ZZZ000")
        study.join(adds_unmatched=True)
    else:
        study.edit(edits.add_computed, "Next", "Age + 1")
        study.join("Years,Mood\n22,3\n30,1\n77,5\n", by="Next", adds_unmatched=True)
    assert study.shown("Mood")[3] == "1"
    study.project = delete_rows(study.project, np.array([3]))
    before = table(study.data)
    for _ in range(2):
        study.reopen()
        result = study.reload()
        assert (result.losses, result.doubts, table(study.data)) == ([], [], before)
        matched = "3 of 5" if key == "corrected" else "2 of 3"
        assert result.joins == [f"In later.csv, {matched} rows matched."]


def test_a_key_that_was_corrected_computed_or_deleted_still_matches(study):
    study.type("Code", 3, "ZZZ000")
    study.join()
    study.reload()
    assert study.shown("Mood") == ["3", "", "", "1", "7"]
    study.edit(edits.delete_columns, [0])
    study.write("later", LATER.replace(",7,", ",8,"))
    study.reload()
    assert (study.shown("Mood")[4], "Code" in table(study.data)) == ("8", False)

    study.edit(edits.add_computed, "Next", "Age + 1")
    study.join("Years,Rate\n22,0.5\n53,0.7\n", by="Next")
    study.write("later", "Years,Rate\n22,0.6\n53,0.7\n")
    study.reload()
    assert study.shown("Rate") == ["0.6", "", "", "", "0.7"]


def test_a_join_that_cannot_be_made_again_keeps_its_values(study):
    study.join()
    study.write("later", "Mood\n1\n2\n")
    result = study.reload()
    assert result.doubts == ["later.csv is no longer joined to the data."]
    assert (study.shown("Mood"), study.data.added) == (["3", "", "", "", "7"], ())


def test_other_people_under_the_same_ids_get_nothing_from_an_earlier_join(tmp_path):
    study = Study(tmp_path, "ID,Age\n1,20\n2,30\n3,40\n")
    study.join("ID,Mood\n1,5\n2,6\n", by="ID")
    result = study.reload(study.write("others", "ID,Age\n1,61\n2,62\n3,63\n"))
    assert "Mood" not in table(study.data) and "Mood" in result.losses[0]


def test_a_heading_that_changes_in_the_joined_file_keeps_its_variable(study):
    study.join()
    mood = study.data.named("Mood").id
    for text in (
        LATER.replace("Mood", "Temper"),
        LATER.replace("Mood", "Temper") + "WKE528,2,35\n",
    ):
        study.write("later", text)
        study.reload()
    assert (study.data[mood].name, study.shown("Temper")) == ("Temper", ["3", "2", "", "", "7"])


def test_rows_can_grow_in_either_of_two_appended_files(study):
    study.append()
    study.edit(edits.exclude_rows, [6], "late")
    study.write("people", PEOPLE + "NEW001,60,m\n")
    study.write("more", MORE + "NEW002,M,Bath\n")
    study.reload()
    assert study.shown("File") == ["people"] * 6 + ["more"] * 3
    assert [study.shown("Code")[row] for row in study.data.excluded] == ["BBB222"]


def test_a_deleted_list_of_files_is_not_begun_again_with_wrong_entries(study):
    study.append()
    study.edit(edits.delete_columns, [study.data.named("File").id])
    study.append("Code,Town\nCCC333,Hull\n", "most")
    assert not study.reload().doubts
    assert list(table(study.data)) == ["Code", "Age", "Sex", "Town"]


def test_labels_given_here_go_on_coding_the_appended_rows(tmp_path):
    study = Study(tmp_path, "Code,Sex\nKPL644,1\nWKE528,2\n")
    study.mark("Sex", value_labels={1.0: "Male", 2.0: "Female"})
    study.append("Code,Sex\nAAA111,female\nBBB222,M\n", synonyms={"Sex": {"M": "Male"}})
    study.reopen()
    study.reload()
    assert table(study.data)["Sex"] == [1, 2, 2, 1]


def test_private_keys_stay_out_of_the_project_and_come_back_on_reload(study):
    study.mark("Code", private=True, folded=True)
    text = "Who,Email Address,Mood\nSJW671,ann@example.org,5\nKPL644,bob@example.org,3\n"
    study.join(text, confirm=True)
    assert not study.leaks("sjw6", "kpl6", "example.org")
    study.reload()
    assert study.shown("Mood") == ["3", "", "5", "", ""]
    assert [c.name for c in study.data.columns if c.private] == ["Code", "Email Address"]
    assert (study.data[0].name, study.data.withheld) == ("Code", {})


TEACHERS = "Code,Teacher\nKPL644,Okafor\nWKE528,Okafor\nSJW617,Brandt\n"


@pytest.mark.parametrize("add", [Study.join, Study.append])
def test_private_groups_from_an_added_file_stay_numbered_after_reload(study, add):
    add(study, TEACHERS)
    study.mark("Teacher", private=True)
    study.edit(lambda data: designed(data, groups=["Teacher"]))
    for _ in range(2):
        assert not study.leaks("okafor", "brandt")
        numbers = study.shown("Respondent")
        study.reload()
        assert study.shown("Respondent") == numbers and "2" in numbers
        assert study.data.named("Teacher").private and "Okafor" in study.shown("Teacher")


def test_a_private_key_that_groups_the_rows_still_joins_and_appends_after_reload(study):
    study.append()
    study.join()
    study.mark("Code", private=True)
    study.edit(lambda data: designed(data, groups=["Code"]))
    before = {name: study.shown(name) for name in ("Code", "Mood")}
    assert not study.leaks("kpl644", "aaa111")
    study.reload()
    assert {name: study.shown(name) for name in before} == before


@pytest.mark.parametrize("add", [Study.join, Study.append])
@pytest.mark.parametrize("is_reopened", [False, True])
def test_more_answers_to_a_private_question_are_private(tmp_path, add, is_reopened):
    study = Study(tmp_path, "Code,Teacher\nKPL644,Singh\nWKE528,Singh\n")
    study.mark("Teacher", private=True)
    if is_reopened:
        study.reopen()
    add(study, TEACHERS)
    for _ in range(2):
        assert not study.leaks("okafor", "singh")
        study.reload()
        assert any("Okafor" in study.shown(c.name) for c in study.data.columns)


def test_a_private_column_that_the_file_has_renamed_stays_out_of_the_project(tmp_path):
    study = Study(tmp_path, TEACHERS)
    study.mark("Teacher", private=True)
    study.reopen()
    study.project.data_file.write_text(TEACHERS.replace("Teacher", "Tutor"))
    study.reload()
    assert [column.name for column in study.data.columns if column.private] == ["Tutor"]
    assert not study.leaks("okafor", "brandt")


def test_categories_that_were_equated_in_a_private_variable_are_not_saved(tmp_path):
    study = Study(tmp_path, TEACHERS)
    study.append("Code,Teacher\nAAA111,Mr Brandt\n", synonyms={"Teacher": {"Mr Brandt": "Brandt"}})
    study.mark("Teacher", private=True)
    assert not study.leaks("brandt")


def test_what_is_private_stays_so_when_it_is_stacked(tmp_path):
    text = "Code,Town,Note1,Note2,Mood1,Mood2\nKPL644,Leeds,sad,ill,1,2\nMDA929,York,glum,ill,3,4\n"
    study = Study(tmp_path, text)
    for name in ("Town", "Note1"):
        study.mark(name, private=True)
    study.edit(edits.add_computed, "Place", "UPPER(Town)")
    study.edit(edits.set_filter, 'Note1 = "glum"')
    assert study.data.filter.description == "a condition on Note1 holds"
    study.project = with_columns_stacked(study.project, stackings_of(study.data.columns[2:6])[0])
    assert not study.leaks("leeds", "glum")
    assert study.shown("Mood") == ["1", "2", "3", "4"]
    assert study.data.included.tolist() == [False, False, True, True]


def test_screening_rules_and_marks_follow_a_reload(study):
    study.edit(edits.set_screening, [Rule(Ground.OWN, "for being young", "[#1] < 22")])
    study.mark("Sex", folded=True)
    study.write("people", PEOPLE.replace(",21,", ",31,") + "NEW001,18,m\n")
    study.reload()
    assert study.data.excluded == {5: "screened out for being young"}
    assert study.data.named("Sex").folded


def test_what_is_joined_to_stacked_cases_counts_once_for_each(tmp_path):
    study = Study(tmp_path, "Code,T1,T2\nKPL644,1,2\nMDA929,3,4\n")
    study.project = with_columns_stacked(study.project, stackings_of(study.data.columns[1:])[0])
    study.join()
    assert study.shown("Mood") == ["3", "3", "7", "7"]
    assert study.data.named("Mood").repeated_for == study.data.named("Code").id


def test_an_added_file_is_never_written_over(study):
    study.join()
    with pytest.raises(Refusal, match="holds your data"):
        study.project.protect_data_file(study.folder / "later.csv")


def test_the_chapter_counts_the_cases_that_are_left(study):
    study.append()
    study.join(confirm=True)
    study.edit(edits.exclude_rows, [0])
    assert account_of_appending(study.data) == (
        "The rows of two files were combined: 5 from “people” and 2 from “more”."
    )
    assert list(account_of_joins(study.data)) == [
        "Data from a further file (later) were matched by Code to 2 of the 6 cases.",
        "One identifier with an evident typing error was accepted as a match.",
        "Where that file repeated an identifier, the first row was used.",
    ]


def scoped(study, condition):
    where = edits.filter_of(condition, study.data).formula
    item = Item(1, Descriptives(variables=(1,)), scope=Scope(where=where))
    study.project = replace(study.project, items=(item,))


def test_reload_doubts_an_analysis_s_own_filter_as_it_does_the_data_s(study):
    scoped(study, 'Sex = "m"')
    study.write("people", PEOPLE.replace(",m", ",1").replace(",f", ",2"))
    with pytest.raises(Refusal, match="“Only these cases” in Descriptives looks for “m” in Sex"):
        study.reload()
    study.write("people", PEOPLE.replace(",m", ",man"))
    assert "looks for “m”, which Sex does not hold" in study.reload().doubts[0]


def test_an_analysis_s_own_filter_keeps_its_answer_when_the_scores_move(tmp_path):
    answers = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"] * 8
    study = Study(tmp_path, "ID,Q\n" + "".join(f"{n},{a}\n" for n, a in enumerate(answers)))
    scoped(study, 'Q = "Agree"')
    before = study.project
    answers += ["Neutral"] * 8
    study.write("people", "ID,Q\n" + "".join(f"{n},{a}\n" for n, a in enumerate(answers)))
    study.reload()
    assert study.data[1].value_labels[3.0] != before.data[1].value_labels[3.0]
    assert with_conditions_followed(study.project, before.data).items == before.items


def test_the_command_line_reads_the_joined_file_again_with_its_data_file(study, capsys):
    study.join()
    item = Item(1, Descriptives(variables=(study.data.named("Mood").id,)))
    study.project = replace(study.project, items=(item,))
    study.reopen()
    study.write("later", LATER + "WKE528,2,35\n")
    main(["run", str(study.folder / "work.regdesk"), "--data", str(study.project.data_file)])
    said = " ".join("".join(capsys.readouterr()).split())
    assert "In later.csv, 3 of 6 rows matched." in said and "Mood averages 4.00" in said


def test_a_report_names_every_file_that_its_data_came_from(study):
    study.append()
    study.join()
    assert "Data: people.csv, more.csv and later.csv (" in report_of([], study.data).provenance[0]
