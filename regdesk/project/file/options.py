"""An analysis's options in their saved form, which follows from how they are declared."""

from dataclasses import asdict
from typing import Any

from regdesk.analyses import option
from regdesk.analyses.analysis import Analysis, options_of
from regdesk.claims import Hypothesis
from regdesk.data.phrases import brief
from regdesk.models.terms import SPLINES, Method, Term, TermBlock
from regdesk.project.file import checking as is_
from regdesk.project.file.checking import Damage, Reader, Record


def saved_options(analysis: Analysis) -> dict[str, Any]:
    """All of them, so that a later change of default leaves saved work as it was."""
    return asdict(analysis, dict_factory=_without_straight_splines)


def _without_straight_splines(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if (name, value) != ("spline", 0)}


def analysis_from(kind: type[Analysis], saved: object) -> Analysis:
    """An option that is newer than the file takes its default."""
    defaults = kind()
    with Record(saved) as record:
        given = {
            name: record.take(saved_as, _reader(declared, getattr(defaults, name)))
            for name, declared in options_of(kind).items()
            for saved_as in filter(None, (declared.formerly, name))
            if saved_as in record
        }
    return kind(**given)


_READERS: dict[type[option.Option], Reader[Any]] = {
    option.Variable: is_.optional(is_.whole),
    option.Marks: is_.each(is_.whole),
    option.Category: is_.optional(is_.text),
    option.Order: is_.each(is_.text),
    option.Flag: is_.flag,
    option.Prose: is_.text,
    option.Lines: is_.text,
    option.Picked: is_.text,
    option.RowSet: is_.each(is_.whole),
    option.Cases: is_.each(is_.each(is_.pair(is_.whole, is_.entry))),
    option.Names: is_.each(is_.pair(is_.whole, is_.text)),
}


def _reader(declared: option.Option, default: object) -> Reader[Any]:
    match declared:
        case option.Variables():
            return _columns
        case option.Blocks():
            return is_.each(_block)
        case option.Hypotheses():
            return is_.each(_hypothesis)
        case option.Choice():
            return is_.one_of(declared.choices, f"a choice of “{declared.label}”")
        case option.Amount():
            # Its range is judged when the analysis runs, where the user can put it right.
            read = is_.number if declared.decimals else _count
            return is_.optional(read) if default is None else read
    return _READERS[type(declared)]


def _columns(value: object) -> tuple[int, ...]:
    """The box may have taken only one variable when the file was saved."""
    if value is None:
        return ()
    return (is_.whole(value),) if isinstance(value, int) else is_.each(is_.whole)(value)


def _count(value: object) -> int:
    if (number := is_.number(value)) % 1:
        raise Damage(f"{number:g} is not a whole number")
    return int(number)


def _hypothesis(value: object) -> Hypothesis:
    group = is_.pair(is_.whole, is_.text)
    with Record(value) as record:
        hypothesis = Hypothesis(
            tuple(sorted(record.take("columns", is_.each(is_.whole)))),
            record.take("part", is_.text),
            record.take("outcome", is_.optional(is_.whole)),
            record.take("sign", _count),
            record.take("groups", is_.each(group)),
            record.take("sides", is_.each(is_.pair(group, group))),
            record.take("either_way", is_.flag),
            record.take("words", is_.text),
        )
    sign, groups = hypothesis.sign, hypothesis.groups
    is_a_pair = len(groups) == len({*groups}) == 2 and not sign
    if sign not in (-1, 0, 1) or (groups and not is_a_pair):
        raise Damage("a hypothesis has a direction that cannot be")
    return hypothesis


def _block(value: object) -> TermBlock:
    with Record(value) as record:
        method = record.take("method", is_.member(Method, "a method"))
        return TermBlock(record.take("terms", is_.each(_term)), method)


def _term(value: object) -> Term:
    with Record(value) as record:
        if not (columns := record.take("columns", is_.each(is_.whole))):
            raise Damage("a predictor has no variable")
        reference = record.take("reference", is_.optional(is_.text))
        spline = record.take_or("spline", is_.whole, 0)
        if spline and spline not in SPLINES:
            raise Damage(f"a curve has {spline} degrees of freedom")
        return Term(columns, reference and brief(reference), spline)
