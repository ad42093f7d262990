import json

import pytest

from regdesk.cli import main
from tests.files.test_cases import FOLDER

MODEL = ["regression", "--dependent", "y", "--block", "dose", "--format", "json"]


@pytest.fixture
def run(tmp_path, capsys):
    path = tmp_path / "doses.csv"
    path.write_text("y,dose\n" + "".join(f"{n % 7},{n % 3 + 1}\n" for n in range(30)))

    def run(*switches):
        status, printed = main(["run", str(path), *MODEL, *switches]), capsys.readouterr()
        return (
            printed.err if status else [c["term"] for c in json.loads(printed.out)["conclusions"]]
        )

    return run


def test_numbers_are_read_as_categories_and_in_the_order_given(run):
    assert "dose" in run()
    assert "dose: 2 (vs 1)" in run("--categories", "dose")
    assert "dose: 1 (vs 3)" in run("--order", "dose", "3", "1", "2")


def test_an_order_must_name_every_category(run):
    assert "no category “4”" in run("--order", "dose", "1", "2", "4")
    assert "each category of dose once" in run("--order", "dose", "1", "2")


def test_a_doubtful_encoding_names_its_switch_and_an_unknown_one_is_refused(capsys):
    inspect = ["inspect", str(FOLDER / "n10_cyrillic_1251.csv")]
    assert main(inspect) == 0
    assert "--encoding cp1251 gives “Балл”" in capsys.readouterr().out
    assert main([*inspect, "--encoding", "cp1251"]) == 0
    assert "Часы" in capsys.readouterr().out
    assert main([*inspect, "--encoding", "klingon"]) == 2
