"""A notebook's cells as HTML that needs no script, and in which a student's text stays text."""

import html
import re
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]*m")


def as_html(cell: NotebookNode) -> Markup:
    if cell.cell_type == "markdown":
        return Markup(_MARKDOWN.render(cell.source, {"pasted": cell.get("attachments", {})}))
    return Markup("<pre><code>{}</code></pre>").format(cell.source) + outputs(cell)


def outputs(cell: NotebookNode) -> Markup:
    return Markup("").join(map(_output, cell.get("outputs", [])))


def _output(output: NotebookNode) -> Markup:
    data = output.get("data", {})
    if picture := _picture(data, "A figure that this cell drew"):
        return picture
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    else:
        text = output.get("text") or data.get("text/plain", "")
    return Markup('<pre class="output">{}</pre>').format(_COLOUR_CODES.sub("", text))


def _picture(data: dict[str, Any], description: str) -> Markup:
    for kind in _PICTURES:
        if kind in data:
            tag = Markup('<img src="data:{};base64,{}" alt="{}">')
            return tag.format(kind, "".join(data[kind]), description)
    return Markup("")


def _pasted_picture(_: Any, tokens: list, position: int, __: Any, env: dict) -> str:
    source, description = tokens[position].attrs["src"], tokens[position].content
    pasted = env["pasted"].get(unquote(source).removeprefix("attachment:"), {})
    missing = Markup("<em>(a picture that is not in the notebook: {})</em>").format(source[:80])
    return str(_picture(pasted, description) or missing)


def _formula(tex: str, options: dict) -> str:
    try:
        formula = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # each mistake in TeX has an exception of its own
        return f"<code>{html.escape(tex)}</code>"
    for element in formula.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib.pop("href", None)
        element.attrib.pop("style", None)
    return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)


_MARKDOWN = MarkdownIt("js-default")  # which has tables, and shows HTML as the text that it is
# With these options "costs $5 or $6" is no formula.
_MARKDOWN.use(dollarmath_plugin, renderer=_formula, allow_space=False, double_inline=True)
_MARKDOWN.add_render_rule("image", _pasted_picture)
