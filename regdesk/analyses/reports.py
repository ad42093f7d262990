"""Finds the module that makes an analysis's results, and loads it only when it is wanted."""

import sys
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from regdesk.analyses.analysis import Analysis
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block
from regdesk.stages import Run


def own_results(analysis: Analysis, data: Dataset, run: Run) -> Iterable[Block]:
    blocks: Iterable[Block] = report_module(type(analysis)).report(analysis, data, run)
    return blocks


def report_module(kind: type[Analysis]) -> ModuleType:
    """The arithmetic loads only now, so the window can list the analyses before scipy is in."""
    return import_module(".report", sys.modules[kind.__module__].__package__)
