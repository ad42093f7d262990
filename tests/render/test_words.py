from regdesk.render.style import Style
from regdesk.render.words import html, plain
from regdesk.results.wording import Form, Number, say

SENTENCE = say("**So** {name}: *r* = {r}", name="<b>*x*</b> & y", r=Number(0.283, Form.BOUNDED))


def test_plain_text_has_the_numbers_and_no_marks():
    assert plain(SENTENCE, Style(decimal_mark=",")) == "So <b>*x*</b> & y: r = ,28"


def test_html_marks_the_template_and_never_the_users_text():
    assert html(SENTENCE, Style()) == "<b>So</b> &lt;b&gt;*x*&lt;/b&gt; &amp; y: <i>r</i> = .28"


def test_characters_that_no_document_can_hold_are_replaced():
    assert plain("a\x00b\x0bc\ud800\r\nd", Style()) == "a b c\ufffd\nd"
