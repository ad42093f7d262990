import pytest
from lxml import html

from regdesk.render.style import Look, Style
from regdesk.ui.output.clipboard import copy_block
from tests.sample_results import COEFFICIENTS, FIGURE, PARAGRAPH, WARNING


@pytest.fixture
def copied(qapp):
    def copy(block, **style):
        copy_block(block, Style(**style))
        return qapp.clipboard().mimeData()

    return copy


def test_a_table_has_no_spacer_columns_and_carries_unrounded_numbers(copied):
    page = html.fromstring(copied(COEFFICIENTS).html())
    cells = page.xpath("//tbody/tr[1]/*")
    assert [cell.text for cell in cells[:3]] == ["1", "(Constant)", "12.346"]
    assert len(cells) == 7
    assert cells[2].get("x:num") == cells[2].get("sdval") == "12.3456789012"
    (formula,) = page.xpath("//th[.='=1+1']")
    assert "mso-number-format:'\\@'" in formula.get("style")


def test_as_plain_text_its_numbers_are_numbers_and_no_name_is_a_formula(copied):
    lines = copied(COEFFICIENTS, look=Look.APA, decimal_mark=",").text().splitlines()
    assert [line.split("\t") for line in lines[2:6]] == [
        ["Model", "", "B", "SE", "β", "t", "p"],
        ["1", "(Constant)", "12,35", "1,50", "", "8,23", "< ,001"],
        ["", "<b>x</b>", "-7,564E-5", "0,00042", "-,25", "-0,18", ",857"],
        ["2", "'=1+1", "0,50", "0,25", ",10", "2,00", ",048"],
    ]


def test_a_paragraph_keeps_its_italics(copied):
    content = copied(PARAGRAPH)
    assert "&lt;b&gt;x&lt;/b&gt; mattered, <i>p</i> &lt; .001." in content.html()
    assert content.text() == "<b>x</b> mattered, p < .001."
    assert copied(WARNING).text() == "Age holds -999 in 3 rows."


def test_a_figure_is_an_image_at_300_dpi(copied):
    image = copied(FIGURE).imageData()
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254)) == (1800, 300)
