"""How much RegDesk opens. Each is checked before the memory is taken."""

from regdesk.work import Refusal

MOST_ROWS = 10_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 250_000_000
MOST_FILE_BYTES = 8 * 10**9
MOST_UNPACKED_BYTES = 2 * 10**9
MOST_LINE_CHARACTERS = 16_000_000

SMALLER = "Save the rows and columns that you need as a smaller file, and open that."


def check_size(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise Refusal(f"It has more than {most:,} {what}, which is RegDesk's limit. {SMALLER}")
