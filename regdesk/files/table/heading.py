"""Finds the names among the first rows, past titles, notes, group headings and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise, zip_longest

from regdesk.data.cells import Cell
from regdesk.data.notation import number_text
from regdesk.data.vocabulary import units_meant
from regdesk.files.dates import read_written_date
from regdesk.files.imported import Misread
from regdesk.files.numerals import CLOCK, PERCENT, is_gap, is_money, read_numeral
from regdesk.files.typed import tidy

HEAD_ROWS = 400
"""How far down the names are looked for."""
_MOST_COLUMNS = 60
_DETAIL = re.compile(
    r".*[:=]|(exported|generated|prepared|downloaded|printed)( .+)?", re.IGNORECASE
)
_IMPORT_IDS = ('{"ImportId"', "{'ImportId'")
_OPEN_ENDED = "Open-Ended Response"
_SURVEY_MONKEY = {"Response", _OPEN_ENDED}

CellRow = Sequence[Cell]
EMPTY, GAP, WORD, NUMBER, DATE = "", "<gap>", "<word>", "<number>", "<date>"


def shape_of(cell: Cell) -> str:
    """One of the shapes above or, for a number with a word after it, that word."""
    if not isinstance(cell, str):
        return EMPTY if cell is None else NUMBER
    if not (text := tidy(cell)):
        return EMPTY
    if numeral := read_numeral(text):
        bare = numeral.unit in ("", PERCENT, CLOCK) or is_money(numeral.unit)
        return NUMBER if bare else units_meant(numeral.unit)[0]
    if is_gap(text):
        return GAP
    return DATE if read_written_date(text) else WORD


@dataclass(frozen=True)
class TableHead:
    names_row: int | None
    first_case_row: int
    names: tuple[str, ...]
    """As found: some may be empty or repeated, and there may be fewer than columns."""
    labels: tuple[str, ...]
    shapes: dict[int, str]
    """What the columns of numbers and dates hold, among those that were looked at."""
    above: tuple[str, ...]
    """The text of each row above the table that has any."""


def find_heading(rows: Sequence[CellRow], header_row: int | None = None) -> TableHead:
    """`header_row` is the user's choice, as in ImportSettings."""
    if header_row and header_row > len(rows):
        raise Misread(f"The names cannot be in row {header_row}: the last row is {len(rows)}.")
    head = _Head(rows, skip=header_row - 1 if header_row else 0)
    names_row = head.names_row() if header_row is None else header_row - 1
    if names_row is None or names_row < 0:
        first = head.first_full_row() if header_row is None else 0
        return TableHead(None, first, (), (), head.typed, _texts_above(rows[:first]))
    label_rows = head.label_rows(names_row)
    names = _texts(rows[names_row])
    groups = _texts(rows[names_row - 1]) if head.has_groups_above(names_row) else []
    below = [_texts(rows[row]) for row in label_rows if not _is_import_ids(rows[row])]
    if head.is_survey_monkeys_second(names_row + 1):
        names, labels = _questions_and_items(names, below[0])
    else:
        names, labels = _names_and_labels(names, groups, below)
    first = max([names_row, *label_rows]) + 1
    above = _texts_above(rows[:names_row])
    return TableHead(names_row, first, tuple(names), tuple(labels), head.typed, above)


class _Head:
    """The first rows that hold anything, by the shapes of their cells."""

    def __init__(self, rows: Sequence[CellRow], skip: int) -> None:
        self.rows = rows
        start = next((r for r in range(skip, len(rows)) if any(rows[r])), skip)
        stop = min(len(rows), start + HEAD_ROWS)
        columns = _busiest_columns(rows[start:stop])
        shaped = {
            r: {c: s for c in columns if c < len(rows[r]) and (s := shape_of(rows[r][c]))}
            for r in range(max(skip - 1, 0), stop)
        }
        self.shapes = {r: shapes for r, shapes in shaped.items() if shapes}
        fills = sorted(map(len, self.shapes.values()))
        self.usual_fill = fills[len(fills) * 3 // 4] if fills else 0
        self.full = [r for r in self.shapes if r >= skip and self._is_full(r)]
        self.typed = {c: shape for c in columns if (shape := self._usual_shape(c))}

    def names_row(self) -> int | None:
        if qualtrics := self._qualtrics_rows():
            return qualtrics[0]
        for row in islice(self.shapes, 1, 10):
            if self.is_survey_monkeys_second(row):
                return row - 1
        if not self.typed:
            return self._names_among_words()
        best, most_cases = None, -1
        for candidates, cases in self._sections():
            if cases > most_cases:
                best, most_cases = self._likeliest(candidates), cases
            if cases >= 3:
                break
        return best

    def first_full_row(self) -> int:
        """Where a table without names starts. Only a row of words can be its title."""
        return next((r for r in self.shapes if self._is_full(r) or self._count(r)[0]), 0)

    def label_rows(self, names_row: int) -> list[int]:
        """The rows of questions or units straight below the names."""
        if (qualtrics := self._qualtrics_rows())[:1] == [names_row]:
            return qualtrics[1:]
        if self.is_survey_monkeys_second(names_row + 1):
            return [names_row + 1]
        found = []
        for row in range(names_row + 1, names_row + 4):
            if row not in self.shapes or not self._describes_columns(row):
                break
            found.append(row)
        return found

    def _qualtrics_rows(self) -> list[int]:
        """Its names, questions and import IDs, with any blank lines between them passed over."""
        rows = list(self.shapes)
        ends = (end for end in range(2, len(rows)) if _is_import_ids(self.rows[rows[end]]))
        return next((rows[end - 2 : end + 1] for end in ends), [])

    def is_survey_monkeys_second(self, row: int) -> bool:
        """It has "Response" below a single question, and the items below a grid or a list."""
        if row not in self.shapes or row - 1 not in self.shapes:
            return False
        pairs = zip(_texts(self.rows[row - 1]), _texts(self.rows[row]), strict=False)
        marks = {
            column: text
            for column, (question, text) in enumerate(pairs)
            if question and text in _SURVEY_MONKEY
        }
        later = (self.rows[r] for r in self.shapes if r > row)
        if any(mark in other[c : c + 1] for other in later for c, mark in marks.items()):
            return False  # A patient's outcome may be Response too.
        # One Response may be a name, as beside Dose, but then no ID stands alone above it.
        below_an_id = 0 in self.shapes[row - 1] and 0 not in self.shapes[row]
        return len(marks) > 1 or _OPEN_ENDED in marks.values() or (bool(marks) and below_an_id)

    def has_groups_above(self, names_row: int) -> bool:
        above = self.shapes.get(names_row - 1, {})
        if len(above) < 2 or set(above.values()) != {WORD} or names_row - 2 in self.shapes:
            return False
        # A title with a comma in it stops short of the other separators.
        as_long = len(self.rows[names_row - 1]) == len(self.rows[names_row])
        return as_long and self.usual_fill > 2 and not self._is_remark(names_row - 1)

    def _is_full(self, row: int) -> bool:
        fill = len(self.shapes[row])
        return fill >= min(2, self.usual_fill) and 2 * fill >= self.usual_fill

    def _usual_shape(self, column: int) -> str:
        counts = Counter(self.shapes[row].get(column, EMPTY) for row in self.full)
        del counts[EMPTY], counts[GAP]
        words = counts.pop(WORD, 0)
        for shape, count in counts.most_common(1):
            # One of the others is the column's name.
            if count >= words + counts.total() - count - 1:
                return shape
        return ""

    def _count(self, row: int) -> tuple[int, int]:
        """How many of the row's cells fit a column of numbers or dates, and how many do not."""
        shapes = [(s, self.typed[c]) for c, s in self.shapes[row].items() if c in self.typed]
        fitting = sum(shape == usual for shape, usual in shapes)
        return fitting, sum(shape not in (usual, GAP) for shape, usual in shapes)

    def _sections(self) -> list[tuple[list[int], int]]:
        """Each run of rows that could be names, and how many cases follow it."""
        sections: list[tuple[list[int], int]] = [([], 0)]
        for row in self.full:
            candidates, cases = sections[-1]
            fitting, foreign = self._count(row)
            apart = row - 1 not in self.shapes
            wider = self._is_wider(row, candidates)
            could_be = foreign > fitting or (wider and self._names_like_values(row))
            # Below names that fill the width, "Bob, absent, ill" is a case.
            all_words = not fitting and foreign > 1
            stands_out = apart or (wider and all_words)
            outdoes = stands_out and self._is_varied(row)
            if could_be and not cases:
                # Of two runs with a blank row between, the upper is a title.
                sections[-1] = ([row] if apart and (wider or outdoes) else [*candidates, row], 0)
            elif could_be and outdoes:
                sections.append(([row], 0))
            elif fitting > foreign:
                sections[-1] = (candidates, cases + 1)
        if len(sections) > 1 and not sections[0][0] and sections[0][1] < sections[1][1]:
            del sections[0]  # Details such as "Batch, 417" above the names.
        return sections

    def _filled(self, row: int) -> list[str]:
        return list(filter(None, _texts(self.rows[row])))

    def _is_wider(self, row: int, earlier: list[int]) -> bool:
        fill = len(self.shapes[row])
        return all(fill > len(self.shapes[r]) or self._is_remark(r) for r in earlier)

    def _is_varied(self, row: int) -> bool:
        """Names may repeat, but not as "absent" does across a case."""
        words = [self.rows[row][column] for column in self.shapes[row] if column in self.typed]
        return len(words) == 1 or len(set(words)) > 1

    def _names_like_values(self, row: int) -> bool:
        """Names that are years or doses, or that leave the row numbers bare."""
        if row - 1 in self.full:
            return False
        below = [r for r in self.full if r > row][:3]
        if self._are_years(row):
            return not any(map(self._are_years, below))
        if self._runs_on(row) and not any(map(self._runs_on, below)):
            return not self._is_like_the_rest(row)
        fitting, foreign = self._count(row)
        if row != self.full[0] or self._is_remark(row) or self._recurs(row):
            return False
        bare_corner = 0 in self.typed and 0 not in self.shapes[row]
        return (fitting, foreign) == (1, 1) or (bare_corner and not fitting)

    def _numbers(self, row: int) -> list[float]:
        return [_number(self.rows[row][c]) for c, s in self.shapes[row].items() if s == NUMBER]

    def _are_years(self, row: int) -> bool:
        numbers = self._numbers(row)
        years = {n for n in numbers if 1800 <= n <= 2200 and n.is_integer()}
        fitting, _ = self._count(row)
        return len(years) == len(numbers) > 0 and (len(years) > 1 or fitting == 1)

    def _runs_on(self, row: int) -> bool:
        numbers = self._numbers(row)
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        _, foreign = self._count(row)
        rising = len(numbers) > 1 and min(steps) > 0
        return rising and (foreign > 0 or (len(numbers) > 2 and len(steps) == 1))

    def _is_like_the_rest(self, row: int) -> bool:
        """1, 2, 3 above more ratings is a case."""
        columns = [c for c, shape in self.shapes[row].items() if shape == NUMBER]
        own = [_number(self.rows[row][c]) for c in columns]
        rest = [
            _number(self.rows[r][c])
            for r in self.full
            for c in columns
            if r > row and self.shapes[r].get(c) == NUMBER
        ]
        whole = bool(rest) and all(number.is_integer() for number in rest)
        return whole and not self._count(row)[1] and set(own) <= set(rest) and max(rest) <= 10

    def _likeliest(self, candidates: list[int]) -> int | None:
        def merit(row: int) -> tuple[bool, bool, int]:
            texts = self._filled(row)
            # Names fill more of a row than units do, and group headings repeat side by side.
            spread = len(texts) + len(list(groupby(texts)))
            units = sum(text[0] in "([" for text in texts) * 2 > len(texts)
            return not self._is_remark(row), not units, spread

        best = max(candidates, key=merit, default=None)
        if best is None:
            return None
        # Names may leave a column or two bare that the labels below them fill.
        earlier = candidates[: candidates.index(best)]
        close = (r for r in earlier if merit(r)[:2] == merit(best)[:2] and self._is_whole(r, best))
        return next(close, best)

    def _is_whole(self, row: int, lower: int) -> bool:
        texts = self._filled(row)
        lower_is_case = self._recurs(lower)
        # Above a row of questions, one name may be lacking.
        are_questions = any(text[-1] == "?" for text in self._filled(lower))
        needed = self.usual_fill - 1 if are_questions else self.usual_fill
        return len(set(texts)) == len(texts) and (
            lower_is_case or len(texts) >= max(needed, min(2, self.usual_fill))
        )

    def _names_among_words(self) -> int | None:
        """In a table of words alone, the names are the first row that is as full as the rest."""
        rows = [row for row in self.full if not self._is_remark(row)] or self.full
        if not rows:
            return None
        first = next((r for r in rows[:10] if len(self.shapes[r]) >= self.usual_fill - 1), rows[0])
        if first + 1 not in self.shapes and first + 2 in rows and first + 3 in rows:
            wider = len(self.shapes[first + 2]) > len(self.shapes[first])
            if wider or self.usual_fill == 1:
                first += 2  # That was a title, with a blank row below it.
        return None if self._recurs(first) else first

    def _describes_columns(self, row: int) -> bool:
        texts, shapes = _texts(self.rows[row]), self.shapes[row]
        if all(set(text) <= set("-:=") for text in texts):
            return True  # A rule under the names, or a row of units where none has any.
        if {"(1)", "(2)"} <= set(texts) and all(text[0] == "(" for text in texts if text):
            return True  # Official tables number their columns so.
        fitting, foreign = self._count(row)
        if fitting or not foreign or self._recurs(row) or row == max(self.shapes):
            return False
        words = [texts[column] for column in shapes if column in self.typed]
        if any(word[0] in "([" or word[-1] == "?" or len(word) > 20 for word in words):
            return True
        if any(a == b != "" for a, b in zip(texts, _texts(self.rows[row - 1]), strict=False)):
            return True  # Qualtrics repeats a name where there is no question.
        # Units leave the other columns bare, and "Bob, absent, absent" does not.
        return all(shape == GAP for column, shape in shapes.items() if column not in self.typed)

    def _recurs(self, row: int) -> bool:
        """Whether most of the row's words are also entries further down their columns."""
        words = [c for c, shape in self.shapes[row].items() if shape == WORD]
        own = self.rows[row]
        below = [self.rows[r] for r in self.shapes if r > row and self.rows[r] != own]
        again = sum(any(c < len(other) and other[c] == own[c] for other in below) for c in words)
        return bool(words) and 2 * again >= len(words)

    def _is_remark(self, row: int) -> bool:
        """As in "Exported by:, Jo" and "# made by…"."""
        texts = self._filled(row)
        return (len(texts) == 2 and bool(_DETAIL.fullmatch(texts[0]))) or (
            texts[0].startswith("# ") and row + 1 in self.shapes and not self._count(row + 1)[0]
        )


def _busiest_columns(rows: Sequence[CellRow]) -> list[int]:
    counts = Counter(c for row in rows[:60] for c, cell in enumerate(row) if cell not in (None, ""))
    counts.update(c for row in rows[-9:] for c, cell in enumerate(row) if cell not in (None, ""))
    return sorted(column for column, _ in counts.most_common(_MOST_COLUMNS))


def _names_and_labels(
    names: list[str], groups: list[str], below: list[list[str]]
) -> tuple[list[str], list[str]]:
    width = max(map(len, [names, groups, *below]))
    names, groups, *below = (row + [""] * (width - len(row)) for row in [names, groups, *below])
    two_tiers = bool(below) and not below[0][0]
    for column, (name, following) in enumerate(pairwise(names.copy())):
        # A heading merged over several columns names their group, and the row below names each.
        if name and not following and two_tiers and all(below[0][column : column + 2]):
            groups[column], names[column] = name, below[0][column]
    labels, group = [], ""
    for column, name in enumerate(names):
        group = groups[column] or group
        details = [row[column] for row in below if row[column].strip("-:=") not in ("", name)]
        if not name:
            # A heading merged over both rows is stored in the upper one.
            names[column], group = groups[column] or " ".join(details), ""
        labels.append(" ".join(filter(None, [group and f"{group}: {name}", *details])))
    return names, labels


def _questions_and_items(questions: list[str], items: list[str]) -> tuple[list[str], list[str]]:
    """A single question is its own name. An item of a grid has its question in its label."""
    uses = Counter([*questions, *items])
    names, labels, question = [], [], ""
    for asked, item in zip_longest(questions, items, fillvalue=""):
        question = asked or question
        if item in _SURVEY_MONKEY or not item:
            names.append(asked)
            labels.append("")
        else:
            labels.append(f"{question}: {item}")
            names.append(item if uses[item] == 1 else labels[-1])
    return names, labels


def _is_import_ids(row: CellRow) -> bool:
    """Qualtrics' third row."""
    return any(isinstance(cell, str) and cell[:11] in _IMPORT_IDS for cell in row[:3])


def _number(cell: Cell) -> float:
    if isinstance(cell, float):
        return cell
    numeral = read_numeral(tidy(cell or ""))
    return numeral.point if numeral else float("nan")


def _texts(row: CellRow) -> list[str]:
    texts = (number_text(cell) if isinstance(cell, float) else tidy(cell or "") for cell in row)
    return [" ".join(map(str.strip, text.replace("\t", " ").splitlines())) for text in texts]


def _texts_above(rows: Sequence[CellRow]) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(filter(None, _texts(row))) for row in rows)))
