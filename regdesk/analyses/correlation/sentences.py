"""Correlations in plain words, and in APA's."""

from collections.abc import Sequence

from regdesk.analyses.common import association
from regdesk.analyses.common.evidence import (
    WRITE_UP,
    bounded,
    is_significant,
    left_out_sentence,
    p_words,
)
from regdesk.analyses.correlation import Correlation
from regdesk.analyses.correlation.matrices import KENDALL, PEARSON, Matrix
from regdesk.analyses.correlation.measures import Measure
from regdesk.analyses.correlation.tables import apa_table
from regdesk.results.blocks import Role, SharedTable, Text, WriteUp
from regdesk.results.table import Table
from regdesk.results.wording import Words, joined, say
from regdesk.stats.correlation import IndexPair

MOST_READ = 3
_MOST_WRITTEN = 10


def reading(matrix: Matrix, measures: Sequence[Measure], confidence: float) -> Text:
    tested = matrix.tested()
    clear = [pair for pair in tested if is_significant(matrix.pairs[pair].p, confidence)]
    method = matrix.method
    said = [
        association.correlation_reading(
            measures[i].name,
            measures[j].name,
            matrix.pairs[i, j],
            confidence,
            method.symbol,
            method.is_ranked,
        )
        for i, j in (clear or tested[:1])[:MOST_READ]
    ]
    if len(tested) > 1:
        said.insert(0, _overview(len(tested), len(clear), confidence))
    if clear:
        said.append(association.NO_CAUSE)
    elif tested:
        said.append(association.NOT_NONE)
    else:
        said.append("With so few cases, nothing can be said of a relation.")
    return Text("reading", joined(*said), Role.READING)


def _overview(tested: int, clear: int, confidence: float) -> str:
    by_chance = tested * (1 - confidence / 100)
    chance = f"; about {by_chance:.0f} would be by chance alone" if by_chance >= 0.51 else ""
    if not clear:
        return f"None of the {tested:,} correlations is statistically significant."
    verb = "is" if clear == 1 else "are"
    follow = f" The strongest {MOST_READ} follow." if clear > MOST_READ else ""
    return (
        f"Of the {tested:,} correlations, {clear:,} {verb} statistically significant{chance}."
        + follow
    )


def partial_reading(
    plain: Matrix, held: Matrix, measures: Sequence[Measure], controls: str, confidence: float
) -> Text:
    """The pairs that change most when the controls are held constant."""

    def change(pair: IndexPair) -> float:
        return abs(held.pairs[pair].r - plain.pairs[pair].r)

    pairs = sorted(held.tested(), key=change, reverse=True)[:MOST_READ]
    said = [
        say(
            "the correlation of {x} and {y} goes from {before} to {after} ({p})",
            x=measures[i].name,
            y=measures[j].name,
            before=bounded(plain.pairs[i, j].r),
            after=bounded(held.pairs[i, j].r),
            p=p_words(held.pairs[i, j].p),
        )
        for i, j in pairs
    ]
    vanishes = any(not is_significant(held.pairs[pair].p, confidence) for pair in pairs)
    words = joined(
        say(
            "With {controls} held constant, {changes}.",
            controls=controls,
            changes=joined(*said, between="; ") or "no correlation can be tested",
        ),
        "A correlation that is not significant may still exist." if vanishes else "",
    )
    return Text("partial reading", words, Role.READING)


def paragraph(
    made: Sequence[Matrix],
    measures: Sequence[Measure],
    controls: str,
    options: Correlation,
    left_out: str,
) -> Text:
    """Of the first plain matrix and the first partial one."""
    chosen = [made[0], *[matrix for matrix in made[1:] if matrix.partials][:1]]
    said: list[Words] = []
    for matrix in chosen:
        tested = matrix.tested()
        if len(tested) > _MOST_WRITTEN:
            said.append(f"Of {len(tested):,} correlations, the {_MOST_WRITTEN} strongest follow.")
        said += (
            _sentence(matrix, pair, measures, controls, options)
            for pair in sorted(tested[:_MOST_WRITTEN])
        )
    if len({found.n for found in made[0].pairs.values()}) > 1:
        said.append("Missing values were deleted pairwise.")
    words = joined(*said, left_out_sentence(left_out))
    return Text("apa", words, Role.READING, WRITE_UP)


def write_up(
    made: Sequence[Matrix], measures: Sequence[Measure], controls: str, options: Correlation
) -> WriteUp:
    """Of the first partial matrix, if there is one: that is what was asked."""
    matrix = next((matrix for matrix in made if matrix.partials and matrix.tested()), made[0])
    tested = matrix.tested()
    clear = [pair for pair in tested if is_significant(matrix.pairs[pair].p, options.confidence)]
    named = (clear or tested[:1])[:MOST_READ]
    said = [_sentence(matrix, pair, measures, controls, options) for pair in named]
    if (more := len(clear) - MOST_READ) > 0:
        also = "1 was" if more == 1 else f"{more:,} were"
        said.append(f"Of the other correlations, {also} statistically significant too.")
    elif len(tested) > len(named):
        said.append("No other correlation was statistically significant.")
    table: Table | SharedTable | None = None
    if len(measures) > 2:
        is_shared = matrix.method is PEARSON and options.missing == "pairwise"
        is_shared = is_shared and all(len(measure.categories) <= 2 for measure in measures)
        table = SharedTable.CORRELATIONS if is_shared else apa_table(matrix, measures, controls)
    both = f"{measures[0].name} and {measures[1].name}"
    return WriteUp(
        "write-up",
        (joined(*said),),
        table,
        title=both if len(measures) == 2 else matrix.method.title,
        variables=tuple(measure.column.id for measure in measures),
    )


def _sentence(
    matrix: Matrix,
    pair: IndexPair,
    measures: Sequence[Measure],
    controls: str,
    options: Correlation,
) -> Words:
    found, method = matrix.pairs[pair], matrix.method
    opening = f"Controlling for {controls}, the" if matrix.partials else "The"
    ranked = "rank " if method.is_ranked else ""
    return association.correlation_sentence(
        f"{opening} {ranked}correlation between {' and '.join(measures[i].name for i in pair)}",
        found,
        options.confidence,
        method.symbol + (f"(*N* = {found.n:,})" if method is KENDALL else f"({matrix.df(pair)})"),
        options.intervals,
    )
