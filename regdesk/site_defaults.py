"""An administrator's defaults for all users, from regdesk.ini beside the program."""

import configparser
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from regdesk.analyses import option
from regdesk.analyses.analysis import Analysis, options_of
from regdesk.analyses.catalogue import BY_NAME
from regdesk.data.work import Refusal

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
    file = configparser.ConfigParser(interpolation=None)
    try:
        file.read(path, encoding="utf-8-sig")
        return _defaults(file, path.parent)
    except (configparser.Error, ValueError) as error:
        raise Refusal(f"The administrator's file {path} has a fault: {error}") from error


def _defaults(file: configparser.ConfigParser, home: Path) -> SiteDefaults:
    general = file["general"] if "general" in file else file[file.default_section]
    unknown = [f"[{name}]" for name in file.sections() if name not in ("general", *BY_NAME)]
    if unknown := unknown + [key for key in general if key not in _GENERAL]:
        raise ValueError(f"{unknown[0]} is not a setting.")
    look = general.get("table_style", "spss").lower()
    if look not in ("spss", "apa"):
        raise ValueError("table_style must be spss or apa.")
    folder = general.get("course_folder")
    return SiteDefaults(
        look=look,
        readings=general.getboolean("interpretations", True),
        recent_files=general.getboolean("recent_files", True),
        course_folder=home / folder if folder else None,
        options={
            name: {key: _option(kind, key, file[name]) for key in file[name]}
            for name, kind in BY_NAME.items()
            if name in file
        },
    )


def _option(kind: type[Analysis], key: str, section: configparser.SectionProxy) -> object:
    text = section[key]
    match declared := options_of(kind).get(key):
        case option.Flag():
            return section.getboolean(key)
        case option.Amount() if declared.least <= float(text) <= declared.most:
            return float(text) if declared.decimals else int(text)
        case option.Choice() if text in declared.choices:
            return text
    raise ValueError(f"[{kind.name}] cannot have {key} = {text}.")
