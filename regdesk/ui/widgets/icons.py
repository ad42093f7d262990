"""Our icons. Their colours read well on light and dark alike, so none needs restyling."""

from functools import cache

from PySide6.QtGui import QIcon

from regdesk.bundled import resource
from regdesk.data.column import Kind


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(resource("icons", f"{name}.svg")))


def kind_icon(kind: Kind) -> QIcon:
    return icon(kind.value)
