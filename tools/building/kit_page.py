"""The page that lists the instructor's kit, or says how to make it."""

from pathlib import Path

import jinja2

_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>The instructor's kit</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>body { font: 1rem/1.7 system-ui, sans-serif; max-width: 40rem; margin: auto; padding: 1rem }
</style></head><body><main><h1>The instructor's kit</h1>
<p><a href="../book/instructors.html#the-kit">Teaching the course</a> says how to use each file.</p>
{% for kind, names in files.items() if names %}<h2>{{ kind }}</h2>
<ul>{% for name in names %}<li><a href="{{ name }}">{{ name }}</a></li>{% endfor %}</ul>
{% else %}<p>This copy of the book was built without the kit. To add it, run <code>make kit</code>
in the course's source repository.</p>
{% endfor %}</main></body></html>
"""
_KINDS = {"The whole book": "*.pdf", "Question banks": "quizzes-*", "Slides": "*.pptx"}


def write_kit_page(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    files = {kind: sorted(p.name for p in folder.glob(pattern)) for kind, pattern in _KINDS.items()}
    (folder / "index.html").write_text(jinja2.Template(_PAGE).render(files=files), "utf-8")
