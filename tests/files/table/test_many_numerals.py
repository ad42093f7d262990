import numpy as np
import pytest

from regdesk.files.numerals import read_numeral
from regdesk.files.table.gathering import distinct_words
from regdesk.files.table.many_numerals import UNREAD_UNIT, read_numerals

FORMS = ["$#,###.##", "(#.###,## €)", "-#.###", "#,###", "#,###,###", "##.#%", "$#.#M", "## kg"]
FORMS += ["###.############", "#’###.#", "##,-", "# ###,#", "'##", "−#.##"]
LEFT_TO_BE_READ = ["#.#e#", "#:##", "## m2", "#.################", "P###", "##/##/####"]


def filled(forms, times=200):
    dice = np.random.default_rng(1)
    return [
        "".join(str(dice.integers(10)) if letter == "#" else letter for letter in form)
        for form in forms * times
    ]


def test_many_at_once_read_exactly_as_each_alone():
    texts = filled(FORMS)
    values, units = read_numerals(texts)
    alone = [read_numeral(text) or (np.nan, np.nan, "") for text in texts]
    np.testing.assert_array_equal(values.T, [numeral[:2] for numeral in alone])
    assert units.tolist() == [numeral[2] for numeral in alone]


@pytest.mark.parametrize("form", LEFT_TO_BE_READ)
def test_what_is_not_one_short_number_is_left_to_be_read_alone(form):
    assert set(read_numerals(filled([form]))[1]) == {UNREAD_UNIT}


def test_a_long_column_of_prices_keeps_every_digit_and_its_stray(read):
    texts = [*filled(["$1#,###.##", "$#.##"], 2000), "$1e3", "ask"]
    column = read("n\tPrice\n" + "".join(f"1\t{text}\n" for text in texts)).data.named("Price")
    expected = [float(text[1:].replace(",", "")) for text in texts[:-1]]
    assert column.values[:-1].tolist() == expected
    assert column.text(len(expected)) == "ask"


def test_many_words_are_told_apart_in_the_order_they_appear():
    words = filled(["P#####"], 60_000)
    places, distinct = distinct_words(words)
    assert distinct.tolist() == list(dict.fromkeys(words))
    assert distinct[places].tolist() == words
