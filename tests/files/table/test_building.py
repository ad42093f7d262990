"""Where the table is among titles, notes and blanks, and what its columns are called."""

import pytest

from tests.files.opening import said, table

CASES = "1,Drug,2.5\n2,Control,3.5\n3,Drug,1\n4,Control,8\n"
NAMES = "Id,Group,Score\n"
PLAIN = NAMES + CASES
TABLE = {"Id": [1, 2, 3, 4], "Group": ["Drug", "Control"] * 2, "Score": [2.5, 3.5, 1, 8]}


def test_a_clean_file_assumes_nothing(read):
    imported = read(PLAIN)
    assert (table(imported), imported.assumed, imported.questions) == (TABLE, "", ())
    assert imported.data.source == "data.csv"


@pytest.mark.parametrize(
    "above",
    [
        "Trial results\n",
        "Trial results,,\n,,\n",
        "Results, spring term\n",
        "Results, spring term, all sites\n\n",
        "Exported by:,Jo\nDate:,2024-01-05\n",
        "Exported by,Jo\nBatch,417\n\n",
        "Gain,5\nTemperature,20\nRuns,4\nVersion,2\n\n",
        "Gain,5\nTemperature,20\nRuns,4\nVersion,2\n",
        "# made by a logger, model 7, firmware 2\n# do not edit\n",
        "2024\n",
        "2024,Spring\n\n",
        "A note\n" * 150,
    ],
)
def test_rows_above_the_names_are_left_out_and_reported(read, above):
    imported = read(above + PLAIN)
    assert table(imported) == TABLE
    assert "above the table" in said(imported)


@pytest.mark.parametrize(
    "below",
    [
        "Source: our survey\n",
        "\nNotes\nScores are out of ten, rounded, and checked twice, by two people\n",
        ",,\n,*estimated,\n",
        "\nn =,4\n",
        "\nExported by,Jo\nRows:,4\n",
        "\nSite,Town,Staff\n1,Leeds,12\n2,York,9\n",
        "\nTable 2\nSite,Staff\n1,12\n2,9\n",
    ],
)
def test_notes_and_other_tables_below_are_left_out_and_reported(read, below):
    imported = read(PLAIN + below)
    assert table(imported) == TABLE
    assert "left out" in said(imported)


@pytest.mark.parametrize(
    ("last", "case"),
    [
        ("5,,\n", [5, None, None]),
        (",Drug,\n", [None, "Drug", None]),
        ("\n5,Drug,2\n", [5, "Drug", 2]),
        ("five,New,absent\n", ["five", "New", "absent"]),
        (",,NA\n", [None, None, None]),
    ],
)
def test_a_poor_last_case_is_still_a_case(read, last, case):
    assert [column[4] for column in table(read(PLAIN + last)).values()] == case


def test_a_last_participant_without_answers_is_a_case(read):
    assert table(read("Who,a,b\nP8,1,2\nP9,3,5\nP10,,\n"))["Who"] == ["P8", "P9", "P10"]


@pytest.mark.parametrize("row", range(5))
@pytest.mark.parametrize("words", [("absent", "absent"), ("absent", "ill"), ("forty", "7")])
def test_words_in_any_one_case_neither_move_the_names_nor_lose_the_case(read, row, words):
    cases = [f"{name},{n + 1},{n * n}" for n, name in enumerate(["Al", "Bo", "Cy", "Di", "Ed"])]
    cases[row] = f"Zed,{','.join(words)}"
    found = table(read("Name,Test,Exam\n" + "\n".join(cases)))
    assert (found["Name"][row], found["Test"][row], len(found["Name"])) == ("Zed", words[0], 5)


def test_blank_rows_and_columns_go_but_a_named_empty_column_stays(read):
    found = table(read("\n,,,,\n,a,,b,c\n\n,1,,2,\n,,,,\n   \n,3,,5,\n,,,,\n"))
    assert found == {"a": [1, 3], "b": [2, 5], "c": [None, None]}


def test_names_repeated_where_files_were_joined_are_no_case(read):
    imported = read(PLAIN + PLAIN + "\n" + PLAIN)
    assert table(imported) == {name: column * 3 for name, column in TABLE.items()}
    assert "2 repeats of the names" in said(imported)


@pytest.mark.parametrize(
    "text",
    [
        CASES,
        "Title\n\n" + CASES,
        "Al,2.5\nBo,3.5\nCy,1\nDi,8\n",
        "1.5\n2\n3\n8\n",
        "1,2,3\n3,1,2\n2,2,5\n4,1,1\n",
        "2019,5.5\n2020,6\n2021,7\n2022,3\n",
        "2001,2005\n1999,2003\n1987,1991\n1990,1996\n",
        "yes,red\nno,red\nyes,blue\nno,blue\n",
        "Al,NA\nBo,3.5\nCy,1\nDi,8\n",
    ],
)
def test_without_names_the_first_row_is_a_case(read, text):
    imported = read(text)
    assert (imported.data.row_count, imported.data.columns[0].name) == (4, "Column 1")
    assert "no row of names" in said(imported)


@pytest.mark.parametrize(
    "names",
    [
        "Country,2019,2020,2021",
        "Country,2021,2020,2019",
        "Country,Area,2019,2020",
        "Country,Area,Size,2020",
        "Country,0,1,2",
        "Country,10,20,30",
        "Country,Dose,0.5,2",
        "Country,2019 sales,2020 sales,2021 sales",
        "Country,Jan-20,Feb-20,Mar-20",
        "Country,NA,Size,?",
        "Country,1st,2nd,3rd",
    ],
)
def test_names_may_look_like_values(read, names):
    imported = read(f"{names}\nChad,5.5,3,9\nPeru,2,8.5,1\nFiji,7,2,4.5\n")
    assert (list(table(imported)), imported.data.row_count) == (names.split(","), 3)


@pytest.mark.parametrize(
    "text",
    [
        "Sex,Smoker\nF,yes\nM,no\nF,no\n",
        "Our survey\n\nSex,Smoker\nF,yes\nM,no\nF,no\n",
        "Our survey\nSex,Smoker\nF,yes\nM,no\nF,no\n\nAsked in May\n",
    ],
)
def test_a_table_of_words_alone(read, text):
    assert table(read(text)) == {"Sex": ["F", "M", "F"], "Smoker": ["yes", "no", "no"]}


def test_names_stay_as_typed_and_only_the_repeated_or_empty_are_changed(read):
    found = table(read('Q4,Q4,Q4 (2),,"a:b ~ `c`",q4, Weight  kg ,"Two\nlines"\n1,5,3,9,2,6,4,8\n'))
    expected = ["Q4", "Q4 (3)", "Q4 (2)", "Column 4", "a:b ~ `c`", "q4", "Weight  kg", "Two lines"]
    assert list(found) == expected


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ("Number,Which group?,How did it go?\n", ["Number", "Which group?", "How did it go?"]),
        ('Number,Which?,How?\n"{""ImportId"":""a""}",{},{}\n', ["Number", "Which?", "How?"]),
        ('\nNumber,Which?,How?\n\n"{""ImportId"":""a""}",{},{}\n\n', ["Number", "Which?", "How?"]),
        (",,(kg)\n", ["", "", "(kg)"]),
        (",,kg\n", ["", "", "kg"]),
        ("-,-,kg\n", ["", "", "kg"]),
        ("---,---,---\n", ["", "", ""]),
    ],
)
def test_questions_and_units_below_the_names_become_labels(read, rows, labels):
    imported = read(NAMES + rows + CASES)
    assert table(imported) == TABLE
    assert [column.label for column in imported.data.columns] == labels


def test_group_headings_above_the_names_tell_repeated_names_apart(read):
    data = read("Id,Before,,After,\n,Mood,Pain,Mood,Pain\n1,5,3,9,2\n2,6,4,8,1\n").data
    assert [c.name for c in data.columns] == ["Id", "Mood", "Pain", "Mood (2)", "Pain (2)"]
    assert data.named("Pain (2)").label == "After: Pain"


def test_remarks_beside_the_table_do_not_hide_its_names(read):
    found = table(read("x,y,,\n1,2,,checked by Jo\n3,5,,\n4,9,,ask again\n"))
    assert (found["x"], found["y"]) == ([1, 3, 4], [2, 5, 9])


def test_the_row_of_names_can_be_chosen(read):
    assert table(read("a,b\n7,9\n1,2\n3,5\n", header_row=2)) == {"7": [1, 3], "9": [2, 5]}
    assert table(read("a,b\n1,2\n3,5\n", header_row=0))["Column 1"] == ["a", 1, 3]


def test_surveymonkeys_second_row_is_no_case(read):
    found = table(read("Id,Sex?,Rate these,\n,Response,Taste,Price\n1,F,Good,Bad\n2,M,Bad,Bad\n"))
    assert (found["Sex?"], found["Price"]) == (["F", "M"], ["Bad", "Bad"])


def test_a_statistical_offices_table_of_years(read):
    text = (
        '"Data Source","Indicators",\n\n"Last Updated Date","2024-03-28",\n\n'
        '"Country","Code","1960","1961","1962",\n"Aruba","ABW","","","4.5",\n'
        '"Chad","TCD","..","2.5","3",\n"Peru","PER","7","2","1.5",\n'
    )
    assert table(read(text))["1961"] == [None, 2.5, 2]


def test_details_straight_above_two_columns(read):
    assert table(read("Exported by,Jo\nx,y\n1,2\n3,5\n")) == {"x": [1, 3], "y": [2, 5]}


@pytest.mark.parametrize("end", ["\n", "\r\r\n"])
def test_a_blank_line_does_not_make_names_of_a_case(read, end):
    lines = ["Who,a,b,c", "", "Al,10,20,30", "Bo,5,9,2", "Cy,4,4,1", "Di,7,1,3", "Ed,2,2,8"]
    assert table(read(end.join(lines)))["a"] == [10, 5, 4, 7, 2]


def test_double_spacing_does_not_start_another_table(read):
    lines = ["Who,a,b", "Al,1,5", "Bo,5,9", "Cy,4,4", "Zed,absent,ill", "Di,7,1", "Ed,2,2"]
    assert read("\r\r\n".join(lines)).data.row_count == 6


def test_a_last_name_alone_is_a_case_and_a_sentence_is_not(read):
    cases = "Name,a,b\nAnna,1,2\nBoris,3,5\n"
    assert read(cases + "Carmen,,\n").data.row_count == 3
    assert read(cases + "Collected in May,,\n").data.row_count == 2


def test_the_fence_below_a_table_of_words_is_no_case(read):
    imported = read("```csv\nPet,Home\n" + "cat,flat\ndog,house\n" * 3 + "```\n")
    assert table(imported) == {"Pet": ["cat", "dog"] * 3, "Home": ["flat", "house"] * 3}
