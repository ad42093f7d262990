from lxml import html

from tests.sample_results import AWKWARD_NAMES, report


def test_one_file_holds_the_tables_the_sentences_and_the_figures(saved):
    page = html.fromstring(saved(report(), ".html").read_text(encoding="utf-8"))
    assert page.xpath("//h1/text()") == ["Linear regression: R&D"]
    rows = page.xpath("(//table)[1]/tbody/tr")
    shown = [cell.text_content() for cell in rows[0]]
    assert shown == ["1", "(Constant)", "12.346", "1.500", "", "8.230", "<.001"]
    assert [row.xpath("th")[-1].text for row in rows[1:]] == list(AWKWARD_NAMES)
    assert page.xpath("//th[@colspan=2][@scope='colgroup']/text()") == [
        "Unstandardized Coefficients"
    ]
    assert "<b>x</b> mattered, p\xa0<\xa0.001." in [p.text_content() for p in page.xpath("//p")]
    assert [source[:22] for source in page.xpath("//@src")] == ["data:image/png;base64,"] * 2
    assert not page.xpath("//script | //link | //@href")
