import pytest

from regdesk.render.appearance import DARK, LIGHT, appearance_of
from regdesk.render.layout import lay_out
from regdesk.render.style import Look, Style
from tests.sample_results import CHECKS, COEFFICIENTS


def luminance(colour):
    shares = (int(colour[place : place + 2], 16) / 255 for place in (1, 3, 5))
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("inks", [LIGHT, DARK])
def test_every_cell_has_the_contrast_that_wcag_asks_for(inks):
    layout = lay_out(CHECKS, Style())
    for cell in layout.cells:
        appearance = appearance_of(layout, cell, inks)
        darker, lighter = sorted(map(luminance, (appearance.ink, appearance.fill or inks.paper)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_apa_has_no_shading_no_upright_rules_and_none_between_rows():
    layout = lay_out(COEFFICIENTS, Style(Look.APA))
    appearance = [(cell, appearance_of(layout, cell)) for cell in layout.cells]
    assert not any(look.fill or look.left for _, look in appearance)
    assert {cell.row + cell.rows for cell, look in appearance if look.bottom} == {1, 2, 7}
