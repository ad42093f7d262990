"""Which letters a file's bytes stand for. Only Unicode can be told, so of any other we ask."""

import locale
import re
import sys

import charset_normalizer

from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed, quoted
from regdesk.files.imported import Decisions, Misread

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 without a mark",
    "cp1252": "Western European",
    "mac_roman": "Western European, old Mac",
    "cp850": "Western European, DOS",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
}
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_OFFERED = ("cp1252", "cp1250", "cp1251", "cp932", "cp850", "mac_roman")
"""On buttons. Import settings has them all."""
_LOST = "\ufffd"


def encoding_of(sample: bytes, decisions: Decisions) -> str:
    """The one that the user has chosen; or else Unicode, or this computer's own with a question."""
    if chosen := decisions.requested.encoding:
        return _checked(chosen)
    # A table is not prose. Left to judge how natural it looks, the library turns down one full
    # of symbols; shown one character, it goes by what decodes.
    unicode = charset_normalizer.from_bytes(
        sample,
        cp_isolation=_UNICODE,
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    own = locale.getencoding() if sys.platform == "win32" else "cp1252"
    encoding = unicode.encoding if unicode else own
    decisions.resolve(encoding=encoding)
    if encoding != "utf_8":
        decisions.assume(f"{ENCODINGS.get(encoding, encoding)} letters")
    if not unicode:
        _ask(sample, encoding, decisions)
    return encoding


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        known = listed(ENCODINGS, len(ENCODINGS))
        raise Misread(f"There is no encoding called {quoted(encoding)}. Try {known}.") from None
    return encoding


def _ask(sample: bytes, encoding: str, decisions: Decisions) -> None:
    cells = [cell.strip() for cell in re.split(rb'[,;\t\r\n"]', sample) if not cell.isascii()]
    shown = max(cells[:30], key=lambda cell: sum(byte > 127 for byte in cell[:16]), default=b"")
    readings: dict[str, str] = {}
    for other in (encoding, "utf_8", *_OFFERED):
        text = shown.decode(other, "replace")
        if other == encoding or (text.isprintable() and _LOST not in text):
            readings.setdefault(quoted(text, 16), other)
    decisions.ask(
        "The file does not say which encoding its letters are in. One entry now reads "
        f"{next(iter(readings))}. How should it read?",
        "encoding",
        readings,
    )


def note_lost_letters(data: Dataset, decisions: Decisions) -> None:
    marked = [
        column.name
        for column in data.columns
        if _LOST in "".join([column.name, column.label, *column.value_labels.values()])
        or _LOST in "".join(column.cells.words.tolist())
    ]
    if marked:
        what = f"{_LOST} for letters that could not be read in {listed(marked, 4)}"
        decisions.assume(f"{what} (another encoding may suit them)", serious=True)
