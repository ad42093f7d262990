from regdesk.licences import LIBRARIES, QT_PACKAGES, licences
from tests.pins import pinned


def test_every_library_that_ships_is_listed():
    assert {name.lower() for name in (*LIBRARIES, *QT_PACKAGES)} == set(pinned("runtime"))


def test_qt_comes_first_with_the_lgpl_and_the_gpl_in_full():
    qt = licences()[0]
    assert qt.component.startswith("Qt and PySide6 6.")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in qt.text
    assert "END OF TERMS AND CONDITIONS" in qt.text


def test_each_library_has_its_own_terms():
    texts = {licence.component.split()[0]: licence.text for licence in licences()}
    assert all(len(text) > 300 for text in texts.values())
    assert "NumPy Developers" in texts["numpy"][:200]
    assert "OpenBLAS" in texts["scipy"]
