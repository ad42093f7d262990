"""`regdesk run` and `regdesk inspect`."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.reports import report_module
from regdesk.analyses.running import refusal_in
from regdesk.cli.data_switches import as_switched, with_its_switch
from regdesk.cli.design_switches import with_design_given
from regdesk.cli.hypothesis_switches import with_hypotheses_given
from regdesk.cli.import_news import import_news
from regdesk.cli.parser import parse
from regdesk.cli.scope_switches import with_scope_given
from regdesk.cli.switches import analysis_from
from regdesk.data.dataset import Dataset
from regdesk.data.edits import add_numbers, name_cases_by
from regdesk.data.findings import findings_for
from regdesk.data.import_settings import ImportSettings
from regdesk.data.phrases import counted
from regdesk.files.imported import Imported
from regdesk.files.reading import read_file
from regdesk.project.project import PROJECT_SUFFIX, Edition, Item, ItemId, Project
from regdesk.project.report import report_of, section_of
from regdesk.project.scores import with_scores_followed
from regdesk.render.json import report_json
from regdesk.render.style import Look, Style
from regdesk.render.text import report_text
from regdesk.render.words import plain
from regdesk.results.blocks import CaseValues, Report, Section
from regdesk.results.interpretation import uninterpreted_report
from regdesk.site_defaults import SiteDefaults, read_site_defaults
from regdesk.stages import Run
from regdesk.work import Checkpoint, Refusal, unwatched

REFUSED = 2


def carry_out(words: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    given = parse(words)
    if given.command == "self-test":
        from regdesk.cli.self_test import self_test

        return self_test()
    try:
        if given.command == "inspect":
            _inspect(given)
        else:
            _run(given, read_site_defaults())
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("This computer has too little free memory for that.", file=sys.stderr)
        return REFUSED
    except (BrokenPipeError, KeyboardInterrupt):
        return 1
    return 0


def _read(path: Path, given: Namespace, checkpoint: Checkpoint = unwatched) -> Imported:
    imported = read_file(
        path, ImportSettings(sheet=given.sheet, encoding=given.encoding), checkpoint
    )
    return replace(imported, questions=tuple(map(with_its_switch, imported.questions)))


def _read_while_loading(given: Namespace) -> Imported:
    """Once a large file's parser is at work, the interpreter is free to load the arithmetic."""
    with ThreadPoolExecutor(1) as beside:
        load = cache(partial(beside.submit, report_module, BY_NAME[given.analysis]))

        def watch(share: float) -> None:
            if share > 0.1:
                load()

        return _read(given.file, given, watch)


def _inspect(given: Namespace) -> None:
    imported = _read(given.file, given)
    data = as_switched(imported.data, given)
    findings = [finding.message for finding in findings_for(data, None) if finding.serious]
    messages = [*imported.messages, *findings]
    columns = [
        {"name": c.name, "type": c.kind.value, "label": c.label, "missing": int(c.missing.sum())}
        for c in data.columns
    ]
    if given.format == "json":
        described = {"rows": data.row_count, "columns": columns, "assumed": imported.assumed}
        _print_json({**described, "messages": messages})
        return
    print(f"{counted(data.row_count, 'row')}, {counted(len(columns), 'variable')}")
    width = max((len(column.name) for column in data.columns), default=0)
    for c in columns:
        print(f"  {c['name']:{width}}  {c['type']:8} {c['missing']:>7,} missing  {c['label']}")
    print(*filter(None, dict.fromkeys([imported.assumed, *messages])), sep="\n")


def _run(given: Namespace, site: SiteDefaults) -> None:
    _protect_inputs(given)
    project, messages = _project(given, site)
    for output in filter(None, (given.output, given.cases)):
        project.protect_data_file(output)
    interprets = site.readings and not project.is_exercise
    project, sections = _results(project, given, interprets)
    data = project.data
    report = report_of(sections.values(), data, project.analysed())
    report = report if interprets else uninterpreted_report(report)
    refusals = [why for section in report.sections if (why := refusal_in(section.blocks))]
    if len(refusals) == len(report.sections):
        raise Refusal("\n".join([*messages, *refusals]) or "This project holds no analysis.")

    if given.cases:
        _write_cases(report, data, given.cases)
    style = Style(look=Look[(given.look or site.look).upper()])
    if given.output or given.chapter or given.record:
        edition = Edition.CHAPTER if given.chapter else Edition.FULL
        chosen = _as_ticked(project, sections, edition, interprets)
    if given.output:
        _write_report(chosen, style, given.output)
    if given.format == "json":
        document = report_json(report)
        _print_json({**document, "messages": [*messages, *document["messages"]]})
    else:
        shown = chosen if given.chapter or given.record else report
        print(*messages, report_text(shown, style), sep="\n\n")
    if refusals:
        raise Refusal("\n".join(refusals))


def _results(
    project: Project, given: Namespace, interprets: bool
) -> tuple[Project, dict[ItemId, Section]]:
    """Return the project with any hypotheses that were given, and each analysis's results."""
    shared = None
    if getattr(given, "hypotheses", None):
        shared = Run()
        project = with_hypotheses_given(project, given, shared)
    return project, {i.id: section_of(i, project.data, shared, interprets) for i in project.items}


def _as_ticked(
    project: Project, sections: dict[ItemId, Section], edition: Edition, interprets: bool
) -> Report:
    from regdesk.project.drafting import Drafter

    drafter = Drafter(list(sections), project.data, sections, interprets=interprets)
    draft = drafter.draft(project, edition, unwatched)
    for matter in draft.matters if edition is Edition.CHAPTER else ():
        print(f"{matter.title}: {plain(matter.notice.words, Style())}", file=sys.stderr)
    return draft.report


def _protect_inputs(given: Namespace) -> None:
    if given.output and given.cases and given.output.resolve() == given.cases.resolve():
        raise Refusal(f"--output and --cases both name {given.cases.name}. Give each its own file.")
    inputs = [path for path in (given.file, given.data) if path and path.exists()]
    for output in (given.output, given.cases):
        if output and output.exists() and any(map(output.samefile, inputs)):
            raise Refusal(f"{output.name} holds your data. Choose another name to write to.")


def _project(given: Namespace, site: SiteDefaults) -> tuple[Project, list[str]]:
    """The work to run, and what opening it had to say."""
    if given.file.suffix.lower() == PROJECT_SUFFIX:
        project, imported, news = _saved_project(given)
    elif given.data or not given.analysis:
        raise Refusal(
            f"{given.file.name} is not a RegDesk project, so it takes no --data and needs the "
            f"name of an analysis after it: {', '.join(BY_NAME)}."
        )
    else:
        imported = _read_while_loading(given)
        project, news = Project(imported.data.as_read()), []
    data = as_switched(project.data, given)
    if given.name_cases:
        data = name_cases_by(data, data.named(given.name_cases).id)
    project = with_scores_followed(with_scores_followed(project).with_data(data))
    if given.analysis:
        analysis = analysis_from(site.start_of(BY_NAME[given.analysis]), given, project.data)
        project = replace(project, items=(Item(1, analysis),))
    project = with_scope_given(with_design_given(project, given), given)
    project = project.with_chapter(
        number=given.chapter_number or project.chapter.number,
        is_double_spaced=project.chapter.is_double_spaced and not given.single_spaced,
        has_record=given.record or project.chapter.has_record,
    )
    if imported:
        news = [*import_news(imported, project), *news]
    return project, news


def _saved_project(given: Namespace) -> tuple[Project, Imported | None, list[str]]:
    from regdesk.project.file import open_project
    from regdesk.project.rebinding import with_other_data

    project = open_project(given.file, unwatched)
    if not given.data:
        return project, None, list(project.opening_news)
    imported = _read(given.data, given)
    origin = project.origin if project.data_file == given.data.resolve() else None
    again = project.data.added if origin else ()
    files = [(added, read_file(added.path, added.settings).data) for added in again]
    project, messages = with_other_data(project, imported.data, origin, files)
    return project, imported, [*project.opening_news, *messages]


def _write_cases(report: Report, data: Dataset, path: Path) -> None:
    from regdesk.files.writing import write_file

    offered = [b for section in report.sections for b in section.blocks]
    columns = [new for b in offered if isinstance(b, CaseValues) for new in b.make()]
    if not columns:
        raise Refusal("--cases needs an analysis that has case statistics, such as a regression.")
    numbered = ("Row", "", np.arange(1.0, data.row_count + 1))
    table = add_numbers(Dataset(), [numbered, *((c.name, c.label, c.values) for c in columns)])
    write_file(table, path, unwatched)


def _write_report(report: Report, style: Style, path: Path) -> None:
    from regdesk.export.saving import save_report

    save_report(report, path, style, unwatched)


def _print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, ensure_ascii=False, allow_nan=False))
