"""The chapter's table of the groups' means, with letters for those that do not differ."""

import math
from string import ascii_lowercase

from regdesk.analyses.compare.comparison import CLUSTERED, Comparison
from regdesk.analyses.compare.sentences import amount, title
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form, say


def apa_table(found: Comparison) -> Table:
    """For three groups or more."""
    samples, means = found.samples, found.samples.described
    n, mean, sd = Heading("n", form=Form.COUNT), Heading("M"), Heading("SD")
    interval, shared = Heading(f"{found.confidence:g}% CI"), Heading("Comparisons")
    letters = _letters(found) if any(map(found.is_clear, found.stated_differences.values())) else []
    rows = []
    for index, (name, own) in enumerate(zip(samples.names, found.means, strict=True)):
        cells: dict[Heading, Value] = {
            n: found.sizes[index],
            mean: amount(own.value, samples),
            sd: amount(float(means.sds[index]), samples),
        }
        if not math.isnan(own.low):
            low, high = amount(own.low, samples), amount(own.high, samples)
            cells[interval] = say("[{low}, {high}]", low=low, high=high)
        if letters and index not in found.lone:
            cells[shared] = letters[index]
        rows.append(Row((name,), cells))
    headings: tuple[Heading, ...] = (n, mean, sd, interval)
    note = "CI = confidence interval of the mean."
    if letters:
        headings += (shared,)
        note += f" Groups that share a letter did not differ in {found.method.pairs} comparisons."
    if found.method is CLUSTERED:
        note = f"n counts observations. {note}"
    heading = f"Means of {title(samples)}"
    return Table("means", heading, (samples.term,), headings, tuple(rows), notes=(note,), apa=True)


def _letters(found: Comparison) -> list[str]:
    """A compact letter display, by Piepho's insert-and-absorb method."""
    offsets = found.samples.tested.offsets
    alike = {frozenset(range(len(offsets))) - found.lone}
    for pair in (pair for pair, test in found.stated_differences.items() if found.is_clear(test)):
        split = {each - {one} if each.issuperset(pair) else each for each in alike for one in pair}
        alike = {each for each in split if not any(each < other for other in split)}
    if len(alike) > len(ascii_lowercase):
        return []
    ordered = sorted(alike, key=lambda each: sorted(offsets[list(each)]))
    return [
        "".join(ascii_lowercase[i] for i, each in enumerate(ordered) if index in each)
        for index in range(len(offsets))
    ]
