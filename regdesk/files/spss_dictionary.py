"""What the head of an SPSS file says that pyreadstat does not pass on, such as its weight."""

import codecs
import io
import struct
from dataclasses import dataclass
from typing import BinaryIO

_LAYOUT_AT, _WEIGHT_AT, _HEADER_BYTES = 64, 76, 176
_VARIABLE, _VALUE_LABELS, _LABELLED_VARIABLES, _DOCUMENT, _EXTENSION = 2, 3, 4, 6, 7
_MACHINE_DETAILS, _ENCODING_NAME = 3, 20
_UTF_8_CODE_PAGE = 65001


@dataclass
class SpssDictionary:
    number_slots: list[int]
    """Where each numeric variable stands among a case's slots of eight bytes, counted from 1."""
    weight_slot: int
    encoding: str | None = None
    slots: int = 0
    """How many a case has."""
    cases_at: int = 0


def read_dictionary(file: BinaryIO) -> SpssDictionary:
    file.seek(_LAYOUT_AT)
    order = "<" if file.read(1) != b"\0" else ">"

    def integers(count: int) -> tuple[int, ...]:
        return struct.unpack(f"{order}{count}I", file.read(4 * count))

    def skip(count: int) -> None:
        file.seek(count, io.SEEK_CUR)

    file.seek(_WEIGHT_AT)
    found = SpssDictionary([], integers(1)[0])
    file.seek(_HEADER_BYTES)
    while True:
        (record,) = integers(1)
        if record == _VARIABLE:
            found.slots += 1
            width, has_label, missing = struct.unpack(f"{order}3i16x", file.read(28))
            if width == 0:
                found.number_slots.append(found.slots)
            skip((_padded(integers(1)[0], 4) if has_label else 0) + 8 * abs(missing))
        elif record == _VALUE_LABELS:
            for _ in range(integers(1)[0]):
                (length,) = struct.unpack("8xB", file.read(9))
                skip(_padded(length + 1, 8) - 1)
        elif record in (_LABELLED_VARIABLES, _DOCUMENT):
            skip(integers(1)[0] * (80 if record == _DOCUMENT else 4))
        elif record == _EXTENSION:
            subtype, size, count = integers(3)
            found.encoding = _encoding_in(file, subtype, size * count, order) or found.encoding
        else:
            found.cases_at = file.tell() + 4
            return found


def _encoding_in(file: BinaryIO, subtype: int, length: int, order: str) -> str | None:
    """Reads past one extension record."""
    if subtype == _MACHINE_DETAILS and length == 32:
        (page,) = struct.unpack(f"{order}28xI", file.read(length))
        return _known("utf-8" if page == _UTF_8_CODE_PAGE else f"cp{page}")
    if subtype == _ENCODING_NAME and length < 100:
        return _known(file.read(length).decode("latin-1"))
    file.seek(length, io.SEEK_CUR)
    return None


def set_weight(file: BinaryIO, place_among_numbers: int) -> None:
    """In a file that this computer has just written."""
    slot = read_dictionary(file).number_slots[place_among_numbers]
    file.seek(_WEIGHT_AT)
    file.write(struct.pack("=i", slot))


def _padded(length: int, unit: int) -> int:
    return length + -length % unit


def _known(encoding: str) -> str | None:
    try:
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        return None
