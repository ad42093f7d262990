"""The page on missing values."""

from collections.abc import Iterator, Sequence

import numpy as np

from regdesk.analyses.common.cases import complete_cases
from regdesk.analyses.common.grouping import require_cases
from regdesk.analyses.common.lost_cases import Gaps, cost_words, difference_words
from regdesk.analyses.missing import MissingValues
from regdesk.analyses.run import Run
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import ShowRows
from regdesk.results.blocks import Block, Role, Text, WriteUp
from regdesk.results.figure import Axis, Bars, Figure, GroupPoints, Plot, Tone
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form, Number, joined
from regdesk.stats.missing.patterns import GapPattern, Imbalance, commonest_patterns

_MOST_PATTERNS = 12
_MOST_DRAWN = 20

_N, _PERCENT = Heading("N", form=Form.COUNT), Heading("Percent", form=Form.PERCENT)
_COUNT, _SHARE = (
    Heading("Count", "Missing", Form.COUNT),
    Heading("Percent", "Missing", Form.PERCENT),
)
_ONLY = Heading("Only Gap In", form=Form.COUNT)
_SIDES = Heading("Complete", "Cases", Form.ESTIMATE), Heading("Incomplete", "Cases", Form.ESTIMATE)
_SIZE, _SIG = Heading("Difference in SDs", decimals=2), Heading("Sig.", form=Form.P)


def report(options: MissingValues, data: Dataset, run: Run) -> Iterator[Block]:
    sample = complete_cases(data, ())
    require_cases(sample, 1, "Looking for gaps needs")
    yield sample.count
    if data.weight is not None:
        unweighted = f"Each row counts once here, whatever its weight in {data[data.weight].name}."
        yield Text("unweighted", unweighted, Role.ASIDE)
    gaps = Gaps.of(data, options.variables)
    if not gaps.lost:
        names = listed((column.name for column in gaps.columns), most=6)
        yield Text("headline", f"No value of {names} is missing.")
        yield _by_variable(gaps)
        return
    run.checkpoint(0.3)
    patterns, count = commonest_patterns(list(gaps.masks.values()), _MOST_PATTERNS)
    run.checkpoint(0.6)
    finding = joined(cost_words(gaps), difference_words(gaps))
    show = ShowRows("Show the incomplete cases", gaps.rows[gaps.per_case > 0])
    yield Text("headline", finding, actions=(show,))
    yield Text("meaning", _meaning(gaps), Role.READING)
    caption = "Each line is one pattern of gaps. Click a gap's dot to select those cases."
    yield Figure("picture", "Patterns of missing values", lambda: _picture(gaps, patterns), caption)
    yield _by_variable(gaps)
    yield _pattern_table(gaps, patterns, count)
    if gaps.imbalances:
        yield _comparison(gaps)
    written = _written(gaps) if gaps.imbalances else ""
    yield WriteUp("write-up", (), variables=tuple(c.id for c in gaps.masks), missing_values=written)


def _written(gaps: Gaps) -> str:
    """The chapter counts the gaps itself."""
    differing = gaps.differing()
    names = listed((column.name for column in differing or gaps.imbalances), most=6)
    verb = "differed" if differing else "did not differ notably"
    return f"The {counted(gaps.lost, 'incomplete case')} {verb} from the complete ones in {names}."


def _meaning(gaps: Gaps) -> str:
    remedy = "Tick “Impute missing values” in a regression to keep them."
    if gaps.differing():
        return f"So the gaps are not pure chance, and leaving those cases out can mislead. {remedy}"
    return (
        "Leaving them out costs precision, and they may differ in the very values that are "
        f"missing, which no data can show. {remedy}"
    )


def _picture(gaps: Gaps, patterns: Sequence[GapPattern]) -> Plot:
    worst = list(gaps.masks)[:_MOST_DRAWN]
    drawn = [worst.index(column) for column in gaps.columns if column in worst]
    lacks = np.array([pattern.lacks[drawn] for pattern in patterns])
    names = tuple(worst[place].name for place in drawn)

    def squares(missing: bool, tone: Tone, name: str) -> Bars:
        line, place = np.argwhere(lacks == missing).T.astype(np.float64)
        return Bars(place, line + 0.42, 0.92, line - 0.42, colour=tone, name=name)

    line, place = np.argwhere(lacks).T.astype(np.float64)
    marked = [patterns[int(i)] for i in line]
    marks = GroupPoints(
        place,
        line,
        [gaps.rows[pattern.cases] for pattern in marked],
        [_name_of(pattern, gaps) for pattern in marked],
        colour=Tone.ALERT,
    )
    counts = tuple(f"{len(pattern.cases):,}" for pattern in patterns)
    return Plot(
        Axis("Variables with gaps", names),
        Axis("Cases", counts, downward=True),
        (squares(False, Tone.GUIDE, "Present"), squares(True, Tone.ALERT, "Missing"), marks),
    )


def _name_of(pattern: GapPattern, gaps: Gaps) -> str:
    names = [column.name for column, gap in zip(gaps.masks, pattern.lacks, strict=True) if gap]
    return f"Lacks {listed(names, most=5)}" if names else "Complete"


def _by_variable(gaps: Gaps) -> Table:
    def row(column: Column) -> Row:
        n, lacking = len(gaps.rows), gaps.lacking(column)
        cells = {_N: n - lacking, _COUNT: lacking, _SHARE: 100 * lacking / n}
        return Row((column.name,), cells | {_ONLY: gaps.lacking_only(column)})

    rows = tuple(map(row, gaps.columns))
    note = "“Only Gap In” counts the cases that would be complete without the variable."
    headings = (_N, _COUNT, _SHARE, _ONLY)
    return Table("gaps", "Missing Values", ("",), headings, rows, notes=(note,), sortable=True)


def _pattern_table(gaps: Gaps, patterns: Sequence[GapPattern], count: int) -> Table:
    def row(name: str, n: int) -> Row:
        return Row((name,), {_N: n, _PERCENT: 100 * n / len(gaps.rows)})

    rows = [row(_name_of(pattern, gaps), len(pattern.cases)) for pattern in patterns]
    if rarer := count - len(patterns):
        rest = len(gaps.rows) - sum(len(pattern.cases) for pattern in patterns)
        rows.append(row(counted(rarer, "other pattern"), rest))
    return Table("patterns", "Missing Value Patterns", ("",), (_N, _PERCENT), tuple(rows))


def _comparison(gaps: Gaps) -> Table:
    def row(column: Column, found: Imbalance) -> Row:
        figures: Sequence[Value] = found.complete, found.incomplete
        name = f"Mean {column.name}"
        if found.category is not None:
            figures = [Number(100 * s, Form.PERCENT) for s in (found.complete, found.incomplete)]
            name = f"{column.name}: {column.categories.names[found.category]}"
        cells = dict(zip(_SIDES, figures, strict=True))
        return Row((name,), cells | {_SIZE: found.size, _SIG: found.p})

    note = (
        "Incomplete cases count where they have the variable. Means are compared by Welch's test, "
        "and categories by chi-square, with the one shown that differs most."
    )
    rows = tuple(row(*pair) for pair in gaps.imbalances.items())
    title = "Complete and Incomplete Cases"
    return Table("comparison", title, ("",), (*_SIDES, _SIZE, _SIG), rows, notes=(note,))
