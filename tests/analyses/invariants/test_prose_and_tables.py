"""The chapter's prose agrees with its tables and with the results, for every analysis."""

import math
import re
from dataclasses import astuple, replace
from functools import cache

import numpy as np
import pytest

from regdesk.analyses.common.evidence import WRITE_UP_FOLD
from regdesk.analyses.compare import Compare
from regdesk.analyses.correlation import Correlation
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.mediation import Mediation
from regdesk.analyses.regression import Regression
from regdesk.analyses.running import run_analysis
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.blocks import Claims, Fold, Notice, Text, VerdictStrip
from regdesk.results.table import Noted, Table
from regdesk.results.wording import Form, Number, sentences_of
from tests.project.chapters import Read, project_of
from tests.render.test_glossary import RUNS, block, study
from tests.tables import dataset

FIGURE = r"−?\d*\.\d+"
QUOTED = re.compile(
    rf"(?:\b(?:B|OR|IRR) = ({FIGURE})(?: per \S+)?, \d+% CI (\[.+?\]))|(?:\bΔ?R² = ({FIGURE}))"
)
REFITTED = re.compile(r"Without (it|them), |largest absolute standardized residual|entry at p")
"""Sentences on the checks and the settings, which no table of the model is meant to hold."""
STUDY = study()
Y, ACID, BRINE, NOISE, KILN, SEX, PASSED, WEIGHT = range(8)
# Units that make coefficients tiny, and a slope that is all but zero and negative.
AWKWARD = dataset(
    y=STUDY[Y].values,
    income=STUDY[ACID].values * 4e4,
    hours=STUDY[BRINE].values * 1e3,
    luck=STUDY[NOISE].values,
    smoker=["Yes" if value > -0.5 else "No" for value in STUDY[ACID].values],
    arm=["control", "drug", "drug"] * 20,
)
CASES = [
    *((STUDY, analysis) for analysis in RUNS),
    (STUDY, Correlation((Y, ACID, BRINE, NOISE, WEIGHT))),
    (STUDY, Regression(Y, (block(NOISE, ACID, BRINE, KILN, SEX, WEIGHT),))),
    (AWKWARD, Regression(0, (block(1, 2, 3, 4, 5),))),
    (AWKWARD, Logistic(4, (block(2, 3, 5),))),
    (AWKWARD, Mediation(0, 4, (2,), covariates=(5,), resamples=1000)),
    (AWKWARD, Compare(0, (4, 5))),
    (AWKWARD, Correlation((0, 1, 4))),
]
every_case = pytest.mark.parametrize(
    "case", range(len(CASES)), ids=[f"{i} {analysis.name}" for i, (_, analysis) in enumerate(CASES)]
)


@cache
def chapter_of(case):
    data, analysis = CASES[case]
    return Read(project_of(analysis, data=data))


def blocks_of(chapter, kind):
    return [b for section in chapter.report.sections for b in section.blocks if isinstance(b, kind)]


def values_in(thing):
    """Every number of a cell, or of some words."""
    match thing:
        case Number(value=value) | float(value) | int(value):
            yield float(value)
        case Noted():
            yield from (*values_in(thing.value), *values_in(thing.note))
        case tuple() | list():
            yield from (value for part in thing for value in values_in(part))


def results_of(blocks):
    """The figures of a page, apart from its own copy of the write-up."""
    is_write_up = False
    for one in blocks:
        is_write_up = one == WRITE_UP_FOLD if isinstance(one, Fold) else is_write_up
        match one:
            case Table():
                cells = [cell for row in one.rows for cell in row.cells.values()]
                yield from values_in([*cells, *one.notes, *one.title_notes])
            case Text() | Notice() if not is_write_up:
                yield from values_in(one.words)
            case VerdictStrip():
                yield from values_in([badge.tip for badge in one.badges])
            case Claims():
                yield from values_in([astuple(each.estimate) for each in one.conclusions])


def is_among(number, known):
    """As it is or turned round: a difference the other way, or the log behind a ratio."""
    size = abs(number.value)
    forms = [size, size / 100, size**2] if number.form is Form.PERCENT else [size, size**2]
    forms += [1 / size, abs(math.log(size))] if size else []
    return any(np.isclose(known, form, rtol=1e-6, atol=1e-12).any() for form in forms)


@every_case
def test_each_figure_of_the_prose_is_in_a_table_or_among_the_results(case):
    (data, analysis), chapter = CASES[case], chapter_of(case)
    known = np.abs(
        [*results_of(blocks_of(chapter, Table)), *results_of(run_analysis(analysis, data))]
    )
    texts = (b for s in chapter.report.sections[1:] for b in s.blocks if isinstance(b, Text))
    strays = [
        (part.value, said)
        for sentence in (each for text in texts for each in sentences_of(text.words))
        if not REFITTED.search(said := plain(sentence, Style()))
        for part in sentence
        # Whole numbers are counts, or settings such as 95%.
        if isinstance(part, Number) and part.value % 1 and not is_among(part, known)
    ]
    assert strays == []


@every_case
def test_every_table_is_cited_and_no_paragraph_is_a_wall(case):
    chapter = chapter_of(case)
    cited = {int(number) for number in re.findall(r"Table (\d+)", chapter.prose)}
    assert cited == set(range(1, len(chapter.titles) + 1))
    assert max(len(paragraph.split()) for paragraph in chapter.paragraphs) < 150


@every_case
def test_a_coefficient_has_the_same_digits_in_prose_and_table(case):
    chapter = chapter_of(case)
    notes = map(chapter.note, range(1, len(chapter.titles) + 1))
    tabled = {*chapter.cells, *re.findall(FIGURE, " ".join([*chapter.cells, *notes]))}
    prose = re.sub(r"Without (it|them), .*", "", chapter.prose)
    quoted = {figure for found in QUOTED.findall(prose) for figure in found if figure}
    assert quoted <= tabled or "see Table" not in chapter.prose


UNREADABLE = {
    "an exponent": r"\dE[−+-]?\d",
    "a minus zero": r"−0?\.0+(?!\d)",
    "a category as an equation": r"[a-z?] = (?!undefined)[A-Za-z]",
    "an undefined figure": r"undefined|\bnan\b",
    "a statistic twice in a row": r"(\([\d., ]+\) = −?\d+\.\d+|= \S+ \S+ CI \[.*?\]).{0,150}\1",
    "an all-clear": r"showed nothing|found none",
    "a row's number": r"\b[Rr]ows? \d",
}


@every_case
def test_nothing_is_written_as_no_person_would(case):
    chapter = chapter_of(case)
    prose = re.sub(r"\b(CI|OR|HR|IRR) = ", "", chapter.prose)
    found = {
        what: re.search(f".{{0,30}}(?:{pattern}).{{0,20}}", prose)
        for what, pattern in UNREADABLE.items()
    }
    assert {what: place[0] for what, place in found.items() if place} == {}
    for pattern in (UNREADABLE["an exponent"], UNREADABLE["a minus zero"]):
        assert not re.search(pattern, " ".join(chapter.cells))


def significant_rows(table):
    """The labels of the rows that have a star or a p below .05, once for each."""
    for row in table.rows:
        for heading, cell in row.cells.items():
            is_p = heading.form is Form.P or getattr(cell, "form", None) is Form.P
            is_starred = isinstance(cell, Noted) and cell.mark.startswith("*")
            if is_starred or (
                is_p and "Holm" not in heading.text and min(values_in(cell), default=1) < 0.05
            ):
                yield " ".join(row.labels)


def denials_in(prose, names):
    """The variables that a sentence plainly calls no significant predictor."""
    for sentence in re.split(r"(?<=[a-z)\d])\. ", prose):
        if found := re.search(
            r"^(.*?) (?:was|were) not (?:a )?significant(?: predictors?)?(?:$|[,.])", sentence
        ):
            subjects = re.split(r", | and ", found[1].lower())
            yield from (name for name in names if name.lower() in subjects)


@every_case
def test_no_denial_stands_beside_a_star(case):
    (data, _), chapter = CASES[case], chapter_of(case)
    own = [t for s in chapter.report.sections[1:] for t in s.blocks if isinstance(t, Table)]
    significant = [label for table in own for label in significant_rows(table)]
    assert not {*denials_in(chapter.prose, [c.name for c in data.columns])} & {*significant}
    if re.search(r"No (other )?interaction was significant", chapter.prose):
        assert all(label in chapter.prose for label in significant if "×" in label)
    if re.search(r"(No other|None of the) (?!interaction)[^.]* significant", chapter.prose):
        named = (re.split("[:(]", label)[0].strip().lower() for label in significant)
        assert all(name in chapter.prose.lower() for name in named if "constant" not in name)


@pytest.mark.parametrize("seed", range(6))
def test_the_correlations_called_significant_are_as_many_as_the_stars(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(6, 50)) + 0.12 * seed * random.normal(size=50)
    data = dataset(**dict(zip("abcdef", values, strict=True)))
    chapter = Read(project_of(Correlation(tuple(range(6))), data=data))
    stars = len([*significant_rows(blocks_of(chapter, Table)[1])])
    words = ["None", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    said = re.search(r"(None|All)(?: of the)? 15|Of the 15 correlations, (\w+) w", chapter.prose)
    assert (said[1] or said[2]) == [*words, *map(str, range(10, 15)), "All"][stars]


@every_case
def test_a_variable_is_coded_one_way_in_all_the_tables(case):
    chapter = chapter_of(case)
    notes = " ".join(chapter.note(n + 1) for n in range(len(chapter.titles)))
    scored = {*re.findall(r"(\w+): [\d.]+ = (\w+), [\d.]+ = (\w+)\.", notes)}
    compared = re.findall(r"(\w+): (\w+) \(vs\.? (\w+)\)", " | ".join(chapter.cells))
    assert not {(name, high, low) for name, low, high in scored} & {
        (n, b, a) for n, a, b in compared
    }
    assert len({name for name, *_ in scored}) == len(scored)


def test_a_correlation_has_the_sign_of_the_same_coefficient_whichever_group_is_larger():
    for analysis in (Regression(0, (block(4, 3),)), Logistic(4, (block(0, 3),))):
        chapter = Read(project_of(analysis, data=replace(AWKWARD)))
        correlations, model = blocks_of(chapter, Table)[1:3]
        [r] = values_in([*correlations.rows[1].cells.values()][2].value)
        [row] = (row for row in model.rows if row.labels[0].startswith(("smoker", "y")))
        assert r * next(values_in([*row.cells.values()])) > 0
