"""Numbers as people and spreadsheets write them: 1.234,5 and $(12.00) and 15% and 70 kg."""

import math
import re
import unicodedata
from typing import NamedTuple

PERCENT = "%"
CLOCK = ":"
"""The unit of 1:30, which is read as one and a half."""

_GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "n/d", "n.d.", "nan", "null", "<na>", "nat", "\\n", "?"}
    | {"missing", "(missing)", "blank", "(blank)", "k.a.", "k. a.", "-nan"}
)
_DOTS_OR_DASHES = re.compile(r"[.…]+|[-–—−]+|\.[a-z]")
_ERROR = re.compile(
    r"#(?:N/A|NV|N/D|N/B|NAME\?|NOM\?|¿NOMBRE\?|GETTING_DATA|¡?[A-Z]{3,}(?:/0)?!)|#{3,}|Err:\d{3}"
)

_MONEY = (
    r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪₫₱฿₦]|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|NZD|SEK|NOK|DKK|PLN"
    r"|CZK|HUF|BRL|ZAR|MXN|kr\.?|zł|Kč|Rs\.?|Fr\.)"
)
# Only these may touch their number, so that 4th and 2B stay words.
_MEASURES = (
    r"[kmµμnc]?[gm]|[mµμdc]?[lL]|[mµμ]?s|secs?|mins?|h|hrs?|y|yrs?|years?|days?|lbs?|oz|ft|in|mi"
    r"|°[CF]?|k?Hz|k?W|kWh|k?cal|mmHg|bpm|ppm|mph|km/h|m/s|c?m[23]"
)
_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?", re.ASCII)
_DRESSED = re.compile(
    rf"""(?P<before>[-+( ]*) (?P<money>{_MONEY})? (?P<between>[-+( ]*)
    (?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?) (?:[eE](?P<power>[+-]?\d{{1,3}}))? (?P<after>[-) ]*?)
    (?:(?P<coin>{_MONEY})|(?P<unit>%|{_MEASURES}|(?<=\ )[^\W\d][\w/]{{0,11}}))?
    (?P<last>[-) ]*)""",
    re.VERBOSE,
)
_ACCOUNTING_ZERO = re.compile(rf"({_MONEY}) *-|- +({_MONEY})")
_CLOCK = re.compile(r"(-?\d{1,6}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?: ?([AaPp])\.?[Mm]\.?)?")
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "‐": "-", "’": "'"})


def _grouped(mark: str, thousands: str) -> re.Pattern[str]:
    # Groups of two before the last three are India's way.
    groups = rf"[1-9]\d{{0,2}}(?:([{thousands}' ])\d{{3}})(?:\1\d{{3}})*|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(rf"(?:\d*|{groups})(?:[{mark}]\d*)?", re.ASCII)


_WITH_POINT, _WITH_COMMA = _grouped(".", ","), _grouped(",", ".")


class Numeral(NamedTuple):
    """What a text is worth under each decimal mark. NaN where that mark cannot explain it."""

    point: float
    comma: float
    unit: str = ""

    def under(self, decimal_mark: str) -> float:
        return self.comma if decimal_mark == "," else self.point


def is_error(text: str) -> bool:
    """Whether it is a spreadsheet's error, such as #DIV/0!."""
    return _ERROR.fullmatch(text) is not None


def is_gap(text: str) -> bool:
    """Whether it is one of the usual ways to write that a number is missing."""
    return text.lower() in _GAPS or bool(_DOTS_OR_DASHES.fullmatch(text)) or is_error(text)


def is_money(unit: str) -> bool:
    return re.fullmatch(_MONEY, unit) is not None


def read_numeral(text: str) -> Numeral | None:
    if _PLAIN.fullmatch(text):
        return _plain(text)
    if len(text) > 60:
        return None
    if not text.isascii():
        if re.search(r"\d[¹²³⁰-⁹]|[¼-¾⅐-⅞]", text):
            return None  # Folding would make 12² into 122.
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    if found := _DRESSED.fullmatch(text.removeprefix("'")):
        return _dressed(found)
    if found := _ACCOUNTING_ZERO.fullmatch(text):
        return Numeral(0.0, 0.0, found[1] or found[2])
    if found := _CLOCK.fullmatch(text):
        return _clock(found)
    return None


def _plain(text: str) -> Numeral | None:
    number = float(text)
    if math.isinf(number):
        return None
    if "." not in text:
        return Numeral(number, number)
    could_be_thousands = text[-4:-3] == "." and _WITH_COMMA.fullmatch(text.lstrip("+-"))
    return Numeral(number, float(text.replace(".", "")) if could_be_thousands else math.nan)


def _dressed(found: re.Match[str]) -> Numeral | None:
    signs = "".join(found.group("before", "between", "after", "last")).replace(" ", "")
    sign = _SIGNS.get(signs)
    units = [unit for unit in found.group("money", "coin", "unit") if unit]
    # The hyphen of "5-year" or "3 - Agree" is no minus.
    hyphenated = "-" in found["after"] and found["unit"] not in (None, PERCENT)
    if sign is None or len(units) > 1 or hyphenated:
        return None
    unit = "".join(units)
    # Moving the exponent, unlike dividing by 100, rounds once.
    power = int(found["power"] or 0) - (2 if unit == PERCENT else 0)
    digits = found["digits"]

    def value(pattern: re.Pattern[str], mark: str) -> float:
        if not pattern.fullmatch(digits) or digits.count(mark) > 1:
            return math.nan
        bare = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
        number = float(f"{sign}{bare}e{power}")
        return math.nan if math.isinf(number) else number

    point, comma = value(_WITH_POINT, "."), value(_WITH_COMMA, ",")
    return None if math.isnan(point) and math.isnan(comma) else Numeral(point, comma, unit)


def _clock(found: re.Match[str]) -> Numeral:
    hours, minutes, seconds = abs(int(found[1])), int(found[2]), (found[3] or "0").replace(",", ".")
    if found[4]:
        hours = hours % 12 + (12 if found[4] in "Pp" else 0)
    value = (hours * 3600 + minutes * 60 + float(seconds)) / 3600
    if found[1].startswith("-"):
        value = -value
    return Numeral(value, value, CLOCK)
