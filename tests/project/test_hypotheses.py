import cProfile
import json
import pstats
from dataclasses import replace

import pytest

from regdesk.analyses.compare import Compare
from regdesk.analyses.correlation import Correlation
from regdesk.analyses.scope import Scope
from regdesk.bundled import resource
from regdesk.cli.commands import carry_out
from regdesk.data import edits
from regdesk.project.file import open_project, save_project
from regdesk.project.options import relabel
from regdesk.project.privacy import as_saved
from regdesk.project.project import Edition
from regdesk.project.rebinding import with_other_data
from regdesk.project.sentences.applying import as_read
from regdesk.project.ticks import Tick
from regdesk.work import unwatched
from tests.analyses.hypotheses.marking import stating
from tests.project.chapters import AGE, STRESS, STUDY, THERAPY, WELLBEING, Read, model, project_of

CBT = stating(model([STRESS, THERAPY]), STUDY, "Therapy", ("CBT", "Control"), "CBT helps.")
BOTH = stating(CBT, STUDY, "Stress", 1)
RUN = ["run", str(resource("samples", "study.xlsx")), "regression", "--dependent", "Wellbeing"]


def closing(project):
    return Read(project).paragraphs[-1]


def test_the_chapter_closes_with_the_hypotheses_under_the_users_own_numbers():
    older = stating(Correlation((AGE, STRESS)), STUDY, "Age with Stress", -1, "H1: Age calms.")
    chapter = Read(project_of(BOTH, older))
    assert chapter.paragraphs[-1] == (
        "H2 was supported (see Table 4). H1 was not supported. H3 was not supported: the effect "
        "was significant, but in the opposite direction."
    )
    b, _, interval, _, p = chapter.row(3, "Therapy: CBT (vs Control)")
    expected = ["Supported", "Therapy: CBT vs. Control (+)", f"B = {b}", interval, p]
    assert chapter.row(4, "H2: CBT helps.") == expected
    assert "two-sided" in chapter.note(4)


@pytest.mark.parametrize(
    ("name", "opening"), [("Step 2", "Adding"), ("The whole model", "The model")]
)
def test_a_marked_step_or_model_leads_its_section(name, opening):
    chapter = Read(project_of(stating(model([AGE], [STRESS, THERAPY]), STUDY, name, "either")))
    first = next(sentence for sentence in chapter.wording.sentences if sentence.item)
    assert as_read(first.own, 2).startswith(opening)
    assert chapter.prose.count("Adding") == 1


def test_an_analysis_without_results_is_listed_and_an_unticked_one_is_not():
    project = project_of(CBT, model([AGE]))
    broken = project.with_data(edits.delete_columns(STUDY, [STRESS]))
    assert closing(broken).startswith("H1 could not be tested")
    assert "H1" not in closing(Tick(Edition.CHAPTER, 1).set_in(project, False))


def test_a_verdict_that_differs_by_group_names_the_groups():
    older = stating(Correlation((AGE, WELLBEING)), STUDY, "Age with Wellbeing", 1)
    project = project_of(older)
    project = project.with_item(replace(project.items[0], scope=Scope(by=THERAPY)))
    assert closing(project).startswith("H1 was supported only for Control")


def test_a_hypothesis_survives_renaming_relabelling_reloading_and_saving(tmp_path):
    project = project_of(BOTH).as_read_from(tmp_path / "study.xlsx")
    said = closing(project)
    reordered = replace(STUDY, columns=STUDY.columns[::-1])
    project, _ = with_other_data(project, reordered, project.origin, [])
    project = project.with_data(
        project.data.with_column(replace(project.data[STRESS], name="Load"))
    )
    project = relabel(project, replace(project.data[THERAPY], value_labels={"CBT": "Talking"}))
    save_project(project, tmp_path / "work.regdesk", unwatched)
    opened = open_project(tmp_path / "work.regdesk", unwatched)
    assert opened.items == project.items
    assert closing(opened) == said
    assert Read(opened).row(4, "H1: CBT helps.")[1] == "Therapy: Talking vs. Control (+)"


def test_a_private_category_is_not_saved_with_a_hypothesis():
    stated = stating(Compare(WELLBEING, THERAPY), STUDY, "Therapy", ("CBT", "Control"), "It helps")
    data = STUDY.with_column(replace(STUDY[THERAPY], private=True))
    [kept] = as_saved(project_of(stated, data=data)).items[0].analysis.hypotheses
    assert (kept.words, kept.groups) == ("It helps", ())


def test_the_command_line_states_hypotheses(capsys):
    about = "--about Therapy --expect CBT Control --hypothesis CBT helps"
    about += " --about stress --expect positive"
    assert (
        carry_out([*RUN, "--block", "Stress", "Therapy", *about.split(), "--format", "json"]) == 0
    )
    found = json.loads(capsys.readouterr().out)["hypotheses"]
    assert [(each["words"], each["verdict"]) for each in found] == [
        ("CBT helps", "Supported"),
        ("Higher Stress goes with higher Wellbeing", "Contradicted"),
    ]


def test_the_command_line_fits_and_seeks_advice_only_once(capsys):
    with cProfile.Profile() as profile:
        carry_out([*RUN, "--block", "Stress", "--about", "Stress"])
    calls = {name: count for (_, _, name), (count, *_) in pstats.Stats(profile).stats.items()}
    assert calls["study_of"] == calls["with_problems"] == 1


@pytest.mark.parametrize(
    ("switches", "message"),
    [
        ("--about Age", "must name one of these effects: “Stress”, “Therapy” and"),
        ("--expect positive", "must name one of these effects"),
        ("--about Therapy --expect positive", "two of “CBT”, “Control” and “Mindfulness”"),
        ("--about Therapy --expect CBT CBT", "the higher first"),
        ("--about Stress --expect up", "takes positive, negative or either"),
        ("--about Stress --expect either --expect positive", "needs its own --about"),
    ],
)
def test_the_command_line_says_what_it_can_take(switches, message, capsys):
    assert carry_out([*RUN, "--block", "Stress", "Therapy", *switches.split()]) == 2
    assert message in capsys.readouterr().err
