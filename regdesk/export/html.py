"""A report as one HTML file that needs nothing beside it."""

from base64 import b64encode
from html import escape

from regdesk.export.items import (
    Gallery,
    Item,
    NumberedTable,
    Paragraph,
    Picture,
    Title,
    items,
    report_title,
)
from regdesk.export.paper import body_points, title_points
from regdesk.render.appearance import LIGHT, TITLE_POINTS, report_font, title_ink
from regdesk.render.html import page_html, table_html
from regdesk.render.layout import lay_out
from regdesk.render.style import Look, Style
from regdesk.render.words import Spans, anchor_of, html_of, text_of
from regdesk.render.wrapping import kept_together
from regdesk.results.blocks import Report
from regdesk.work import Checkpoint

_MANUSCRIPT = """body { font-size: 12pt; max-width: 6.5in }
h1 { text-align: center }
body > p { margin: 0.4em 0; text-indent: 0.5in }
table { width: 100% }
td, th { line-height: 1.3 }
figure p { font-size: 10pt; color: inherit }
a { color: inherit }
td sup { display: inline-block; width: 0 }
"""
_DOUBLE = "body { line-height: 2 }\nbody > p { margin: 0 }\n"


def written(report: Report, style: Style, checkpoint: Checkpoint) -> bytes:
    head = (
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(report_title(report))}</title>\n<style>{_style_sheet(style)}</style>\n"
    )
    body = "\n".join(_item(item, style) for item in items(report, style, checkpoint))
    return page_html(body, head).encode()


def _style_sheet(style: Style) -> str:
    apa = style.look is Look.APA
    fallback = "serif" if apa else "sans-serif"
    sizes = " ".join(f"h{n} {{ font-size: {title_points(style, n)}pt }}" for n in TITLE_POINTS)
    return f"""
body {{ font: {body_points(style) + 0.5}pt/1.45 "{report_font(style)}", {fallback};
  color: {LIGHT.text}; background: white; max-width: 56em; margin: 2em auto; padding: 0 1em }}
h1, h2, h3 {{ color: {title_ink(style)}; margin: 1.5em 0 0.4em; break-after: avoid }}
{sizes}
.small, figure p {{ font-size: 9pt; color: {LIGHT.muted} }}
.indented {{ margin-left: 2em }}
.exhibit {{ margin: 1.4em 0; overflow-x: auto }}
.gallery {{ display: flex; gap: 1em; margin: 1.4em 0 }}
figure {{ margin: 0; min-width: 0 }}
figcaption {{ text-align: {"left" if apa else "center"} }}
img {{ width: 100% }}
sup {{ line-height: 0 }}
tr, figure, .exhibit {{ break-inside: avoid }}
{_MANUSCRIPT if style.manuscript else ""}{_DOUBLE if style.is_double_spaced else ""}"""


def _item(item: Item, style: Style) -> str:
    match item:
        case Title(spans, level):
            return f"<h{level}>{html_of(spans)}</h{level}>"
        case Paragraph(spans, tint=tint) if tint:
            css = f"background:{tint.fill};border-left:3pt solid {tint.ink};padding:4pt 8pt"
            return f'<p style="{css}">{_prose(spans)}</p>'
        case Paragraph(spans, small, indented):
            role = ' class="small"' if small else ' class="indented"' if indented else ""
            return f"<p{role}>{_prose(spans)}</p>"
        case NumberedTable(number, table):
            grid = table_html(lay_out(table, style))
            return f'<div class="exhibit"{_anchor(number)}>{html_of(number)}{grid}</div>'
        case Gallery(pictures):
            return f'<div class="gallery">{"".join(map(_figure, pictures))}</div>'


def _prose(spans: Spans) -> str:
    return html_of(kept_together(spans))


def _anchor(number: Spans) -> str:
    return f' id="{anchor_of(text_of(number))}"' if number else ""


def _figure(picture: Picture) -> str:
    source = f"data:image/png;base64,{b64encode(picture.png()).decode()}"
    return (
        f'<figure{_anchor(picture.number)} style="width:{picture.size[0] * 1.15:.2f}in">'
        f"<figcaption>{html_of(picture.title)}</figcaption>"
        f'<img alt="{escape(picture.description)}" src="{source}">'
        f"<p>{_prose(picture.caption)}</p></figure>"
    )
