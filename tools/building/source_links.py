"""Link each lesson to the published source of the seedlab functions that it calls."""

import re

from docutils import nodes
from sphinx.application import Sphinx

import seedlab


def link_lesson_to_source(app: Sphinx, page: nodes.document, name: str) -> None:
    if not name.startswith("lessons/"):
        return
    code = "\n".join(block.astext() for block in page.findall(nodes.literal_block))
    mentioned = dict.fromkeys(re.findall(r"\bseedlab\.(\w+)", code))
    called = [each for each in mentioned if callable(getattr(seedlab, each, None))]

    def link(function: str, text: nodes.Node) -> nodes.reference:
        module = getattr(seedlab, function).__module__.replace(".", "/")
        address = app.builder.get_relative_uri(name, f"_modules/{module}")
        return nodes.reference("", "", text, refuri=f"{address}#{function}", internal=True)

    unlinked = set(called)
    for literal in list(page.findall(nodes.literal)):
        function = literal.astext().removeprefix("seedlab.")
        if function in unlinked and isinstance(literal.parent, nodes.paragraph):
            literal.replace_self(link(function, literal.deepcopy()))
            unlinked.remove(function)

    footer = nodes.paragraph("", "", nodes.strong(text="Read the code behind this lesson: "))
    footer["classes"].append("read-the-code")
    for position, function in enumerate(called):
        footer += link(function, nodes.literal(text=function))
        footer += nodes.Text(", " if position < len(called) - 1 else ".")
    page.next_node(nodes.section).append(footer)
