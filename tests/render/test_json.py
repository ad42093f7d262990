import json

from regdesk.render.json import report_json
from regdesk.results.blocks import Report
from tests.sample_results import CASES, report


def test_it_is_strict_json_with_unrounded_numbers():
    made = json.loads(json.dumps(report_json(report()), allow_nan=False))
    coefficients, checks = made["tables"]
    assert coefficients["rows"][0] == {
        "labels": ["1", "(Constant)"],
        "cells": {
            "Unstandardized Coefficients|B": 12.3456789012,
            "Unstandardized Coefficients|Std. Error": 1.5,
            "t": 8.23,
            "Sig.": 1e-9,
        },
    }
    assert coefficients["rows"][2]["cells"]["Sig."] == 0.048
    assert [coefficients["rows"][3]["cells"][key] for key in ("t", "Sig.")] == [None, None]
    assert coefficients["notes"] == ["Dependent Variable: Wellbeing", "Robust."]
    assert checks["rows"][1]["cells"]["Verdict"] == "Problem"


def test_messages_hold_the_warnings_and_nothing_else():
    made = report_json(report())
    assert made["messages"] == ["Age holds -999 in 3 rows."]
    assert [text["key"] for text in made["text"]] == ["cases used", "reading", "coding", "apa"]


def test_whole_counts_are_integers():
    assert repr(report_json(report())["n"]) == "117"
    assert repr(report_json(report(CASES))["tables"][0]["rows"][0]["cells"]["N"]) == "117"
    assert report_json(Report(()))["n"] is None
