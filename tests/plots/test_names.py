"""Long names are shortened in plots, but never so that two read alike."""

import pytest

from regdesk.render.shortening import told_apart


def without_middle(name):
    return name if len(name) <= 17 else f"{name[:8]}…{name[-8:]}"


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["Men", "Women", "Men"], ["Men", "Women", "Men"]),
        (
            ["Satisfaction with pay", "Satisfaction with rest"],
            ["Satisfac…with pay", "Satisfac…ith rest"],
        ),
        (
            ["Where you work: at home, most days", "Where you work: on site, most days", "Other"],
            ["…at home,…", "…on site,…", "Other"],
        ),
        (
            ["very very very good day", "very very very very good day"],
            ["…good day", "…very good day"],
        ),
    ],
)
def test_names_that_would_read_alike_keep_the_words_that_differ(names, shown):
    assert told_apart(names, without_middle) == shown
