"""The chapter as a document: Word's own fields and styles, and the same in PDF and HTML."""

import re
from collections import Counter
from dataclasses import replace

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from pypdf import PdfReader

from regdesk.export.pdf import page_layout, pages_for
from regdesk.files.reading import read_file
from regdesk.project.samples import SAMPLES
from regdesk.render.contents import style_of
from regdesk.render.style import Style
from regdesk.work import unwatched
from tests.export.test_privacy import words_in
from tests.project.chapters import (
    AGE,
    MODERATION,
    SLEEP,
    STRESS,
    STUDY,
    draft_of,
    model,
    project_of,
)


@pytest.fixture(scope="module")
def chapter():
    return draft_of(project_of(MODERATION)).report


def test_captions_are_fields_and_every_cross_reference_finds_its_own(saved, chapter):
    body = docx.Document(saved(chapter, ".docx")).element.body
    captions = {
        mark.get(qn("w:name")): "".join(mark.getparent().xpath("w:r/w:t/text()")[:2])
        for mark in body.xpath("//w:bookmarkStart")
    }
    assert [*captions.values()] == ["Table\xa01", "Table\xa02", "Table\xa03", "Figure\xa01"]
    fields = {code: code.text.split() for code in body.xpath("//w:instrText")}
    assert [words[1] for words in fields.values() if words[0] == "SEQ"] == [
        *["Table"] * 3,
        "Figure",
    ]
    cited = {
        words[1]: code.getparent().getnext().getnext().text
        for code, words in fields.items()
        if words[0] == "REF"
    }
    assert cited == captions


def test_word_has_styles_repeated_headings_and_nothing_past_the_margins(saved, chapter):
    document = docx.Document(saved(chapter, ".docx"))
    styles = [paragraph.style.name for paragraph in document.paragraphs]
    assert styles[:3] == ["Heading 1", "Heading 2", "Body Text"]
    assert {"Caption", "Table Note"} <= set(styles)
    page = document.sections[0]
    for table in document.tables:
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
        assert (
            sum(column.width for column in table.columns) <= page.page_width - 2 * page.left_margin
        )
    assert "Wellbeing" in document.inline_shapes[0]._inline.docPr.get("descr")


def test_the_web_page_says_what_word_says(saved, chapter):
    page = saved(chapter, ".html").read_text("utf-8")
    said = re.sub(r"<.+?>", "", page).replace("&lt;", "<")
    paragraphs = docx.Document(saved(chapter, ".docx")).paragraphs
    assert all(p.text in said for p in paragraphs if p.style.name == "Body Text")
    assert set(re.findall('href="#(.+?)"', page)) == set(re.findall(' id="(.+?)"', page))


def page_count(report):
    style = style_of(replace(report, is_double_spaced=False), Style())
    return len(pages_for(page_layout(style), report, style, unwatched))


def test_a_three_step_moderation_takes_at_most_three_pages(qapp, chapter):
    assert page_count(chapter) <= 3


def test_a_questionnaires_thesis_takes_at_most_six_pages(qapp):
    sample = next(sample for sample in SAMPLES if "questionnaire" in sample.title)
    draft = draft_of(sample.worked_on(read_file(sample.path).data))
    assert not draft.matters
    assert 2 < page_count(draft.report) <= 6


def test_the_decimal_comma_reaches_labels_but_not_the_users_names(saved):
    data = STUDY.with_column(replace(STUDY[AGE], name="Item 3.1"))
    analysis = model([AGE, SLEEP, STRESS, (STRESS, SLEEP)], confidence=97.5)
    report = draft_of(project_of(analysis, data=data)).report
    body = docx.Document(saved(report, ".docx", decimal_mark=",")).element.body
    said = " ".join([*body.xpath("//w:t/text()"), *body.xpath("//wp:docPr/@descr")])
    assert "97,5% CI" in said
    assert set(re.findall(r"\w* ?\d*\.\d+", said)) == {"Item 3.1"}


def test_all_of_its_type_is_in_styles_that_follow_normal(saved, chapter):
    document = docx.Document(saved(chapter, ".docx"))
    body, normal = document.element.body, document.styles["Normal"]
    assert not body.xpath("//w:rFonts | //w:sz | //w:color | //w:spacing | //w:shd")
    assert set(body.xpath("//@w:color")) == {"auto"}
    assert (normal.font.name, normal.paragraph_format.line_spacing) == ("Times New Roman", 2)
    by_id = {style.style_id: style for style in document.styles}
    for style in (by_id[used] for used in set(body.xpath("//w:pStyle/@w:val"))):
        assert style.base_style == normal and not style.element.xpath(".//w:rFonts | .//w:color")
    assert document.styles["Body Text"].paragraph_format.line_spacing is None
    assert document.styles["Table Text"].paragraph_format.line_spacing == 1


def test_the_page_number_is_at_the_top_right(saved, chapter):
    (header,) = docx.Document(saved(chapter, ".docx")).sections[0].header.paragraphs
    assert header._p.xpath(".//w:instrText/text()") == [" PAGE "]
    assert header.style.paragraph_format.alignment == WD_ALIGN_PARAGRAPH.RIGHT
    page, found = PdfReader(saved(chapter, ".pdf")).pages[1], []
    page.extract_text(visitor_text=lambda text, cm, tm, *_: found.append((text.strip(), cm, tm)))
    _, cm, tm = next(place for place in reversed(found) if place[0] == "2")
    x, y = tm[4] * cm[0] + cm[4], tm[5] * cm[3] + cm[5]
    assert x > page.mediabox.width - 90 and y > page.mediabox.height - 72


@pytest.mark.parametrize("suffix", [".docx", ".pdf", ".html", ".xlsx"])
def test_tables_are_numbered_by_chapter_and_the_appendix_by_letter(saved, suffix):
    project = project_of(MODERATION).with_chapter(number=4, has_record=True)
    path = saved(draft_of(project).report, suffix)
    said = (
        words_in(path) if suffix != ".docx" else docx.Document(path).element.body.xpath("string()")
    )
    said = re.sub(r" (SEQ|REF) .*?(ARABIC( \\s 1)?|MERGEFORMAT) ", "", said)
    named = Counter(re.findall(r"(?:Table|Figure) A?\d(?:\.\d)?", " ".join(said.split())))
    assert named == dict.fromkeys(
        ["Table 4.1", "Table 4.2", "Table 4.3", "Figure 4.1", "Table A1"], 2
    )
