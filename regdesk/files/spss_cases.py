"""The numbers of a large SPSS file. pyreadstat makes an object of each, and takes 5 times as long.

A case is a row of eight-byte slots. In a compressed file, eight one-byte codes stand for eight
slots, and are followed by the contents of those slots that no code can stand for.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from regdesk.data.cells import Floats
from regdesk.files.recognition import DAMAGED
from regdesk.files.spss_dictionary import read_dictionary
from regdesk.work import Checkpoint, Refusal

_HEADER = struct.Struct("<64xi4xi8xd")
_LITTLE_ENDIAN_LAYOUTS = (2, 3)
_UNCOMPRESSED, _BYTE_CODED = 0, 1
_PADDING, _END, _FOLLOWS, _SYSTEM_MISSING = 0, 252, 253, 255
_MISSING_NUMBER = np.finfo(np.float64).min
_BYTES_AT_A_TIME = 1 << 20


def read_numbers(file: BinaryIO, rows: int, checkpoint: Checkpoint) -> list[Floats] | None:
    """A column for each numeric variable. None for the rarer kinds of file, such as .zsav."""
    file.seek(0)
    layout, compression, bias = _HEADER.unpack(file.read(_HEADER.size))
    if layout not in _LITTLE_ENDIAN_LAYOUTS or compression not in (_UNCOMPRESSED, _BYTE_CODED):
        return None
    dictionary = read_dictionary(file)
    file.seek(dictionary.cases_at)
    columns = [np.empty(rows) for _ in dictionary.number_slots]
    done, left_over = 0, np.empty(0)
    for more in _decoded(file, bias) if compression == _BYTE_CODED else _words(file):
        checkpoint(done / rows)
        slots = np.append(left_over, more)
        count = min(len(slots) // dictionary.slots, rows - done)
        cases, left_over = np.split(slots, [count * dictionary.slots])
        cases[cases == _MISSING_NUMBER] = np.nan
        for column, slot in zip(columns, dictionary.number_slots, strict=True):
            column[done : done + count] = cases[slot - 1 :: dictionary.slots]
        if (done := done + count) == rows:
            return columns
    raise Refusal(DAMAGED)


def _words(file: BinaryIO) -> Iterator[Floats]:
    while block := file.read(_BYTES_AT_A_TIME):
        yield np.frombuffer(block, "<f8", len(block) // 8)


def _decoded(file: BinaryIO, bias: float) -> Iterator[Floats]:
    meanings = np.arange(256) - bias
    meanings[_SYSTEM_MISSING] = np.nan
    left_over = np.empty(0)
    for more in _words(file):
        words = np.append(left_over, more)
        places, end = _places_of_codes(words)
        codes = words[places].view(np.uint8)
        codes = codes[(codes != _PADDING) & (codes != _END)]
        slots = meanings[codes]
        slots[codes == _FOLLOWS] = np.delete(words[:end], places)
        left_over = words[end:]
        yield slots


def _places_of_codes(words: Floats) -> tuple[list[int], int]:
    """Which words are codes, and where the last group that is whole ends."""
    following = np.bitwise_count((words.view(np.uint8) == _FOLLOWS).view(np.uint64)).tobytes()
    places, place, count = [], 0, len(words)
    while place < count and (end := place + 1 + following[place]) <= count:
        places.append(place)
        place = end
    return places, place
