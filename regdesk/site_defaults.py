"""An administrator's defaults for all users, from regdesk.ini beside the program."""

import configparser
import os
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from regdesk.analyses import option
from regdesk.analyses.analysis import Analysis, options_of
from regdesk.analyses.catalogue import BY_NAME
from regdesk.work import Refusal

_GENERAL = ("table_style", "interpretations", "recent_files", "course_folder")


@dataclass(frozen=True)
class SiteDefaults:
    look: str = "spss"
    readings: bool = True
    recent_files: bool = True
    course_folder: Path | None = None
    options: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """By the name of the analysis, then of the option."""

    def start_of(self, kind: type[Analysis]) -> Analysis:
        return replace(kind(), **self.options.get(kind.name, {}))


def read_site_defaults(path: Path | None = None) -> SiteDefaults:
    path = path or Path(sys.executable).with_name("regdesk.ini")
    # No section is special, so a [DEFAULT] is reported like any other unknown one.
    file = configparser.ConfigParser(interpolation=None, default_section="")
    try:
        file.read_string(path.read_text(encoding="utf-8-sig"), path.name)
        return _defaults({name.lower(): file[name] for name in file.sections()}, path.parent)
    except FileNotFoundError:
        return SiteDefaults()
    except OSError as error:
        fault = f"it cannot be read ({error.strerror})."
    except UnicodeError:
        fault = "it must be saved as UTF-8."
    except configparser.MissingSectionHeaderError:
        fault = "its settings must stand under a heading, such as [general]."
    except (configparser.Error, ValueError) as error:
        fault = " ".join(str(error).split())
    raise Refusal(f"The administrator's file {path} has a fault: {fault}")


def _defaults(sections: Mapping[str, Mapping[str, str]], home: Path) -> SiteDefaults:
    general = sections.get("general", {})
    unknown = [f"[{name}]" for name in sections if name not in ("general", *BY_NAME)]
    if unknown := unknown + [key for key in general if key not in _GENERAL]:
        raise ValueError(f"{unknown[0]} is not a setting.")
    # Explorer's "Copy as path" adds the quotation marks.
    folder = os.path.expandvars(general.get("course_folder", "").strip('"'))
    return SiteDefaults(
        look=_choice("table_style", general.get("table_style", "spss"), ("spss", "apa")),
        readings=_flag("interpretations", general.get("interpretations", "yes")),
        recent_files=_flag("recent_files", general.get("recent_files", "yes")),
        course_folder=home / folder if folder else None,
        options={
            name: {key: _option(kind, key, text) for key, text in sections[name].items()}
            for name, kind in BY_NAME.items()
            if name in sections
        },
    )


def _option(kind: type[Analysis], key: str, text: str) -> object:
    match declared := options_of(kind).get(key):
        case option.Flag():
            return _flag(key, text)
        case option.Amount():
            return _amount(key, text, declared)
        case option.Choice():
            return _choice(key, text, declared.choices)
    raise ValueError(f"{key} is not a setting of [{kind.name}].")


def _flag(key: str, text: str) -> bool:
    if (flag := configparser.ConfigParser.BOOLEAN_STATES.get(text.lower())) is None:
        raise ValueError(f"{key} must be yes or no.")
    return flag


def _choice(key: str, text: str, choices: Collection[str]) -> str:
    for choice in choices:
        if choice.lower() == text.lower():
            return choice
    raise ValueError(f"{key} must be {' or '.join(choices)}.")


def _amount(key: str, text: str, declared: option.Amount) -> float:
    with suppress(ValueError):
        amount = float(text) if declared.decimals else int(text)
        if declared.least <= amount <= declared.most:
            return amount
    what = "a number, with a point for decimals," if declared.decimals else "a whole number"
    raise ValueError(f"{key} must be {what} from {declared.least:g} to {declared.most:g}.")
