"""The line at the top of each lesson's page that says how to run it."""

from urllib.parse import urlsplit

from docutils import nodes
from sphinx.application import Sphinx

BRANCH = "learners"  # where the workflow publishes the learner's archive, unpacked


def launch_links(repository: str, site: str, lesson: str) -> dict[str, str]:
    """Both services read a public repository on GitHub. Colab also installs from the site."""
    parts = urlsplit(repository)
    if parts.hostname != "github.com":
        return {}
    name = parts.path.strip("/")
    links = {"Binder": f"https://mybinder.org/v2/gh/{name}/{BRANCH}?labpath={lesson}.ipynb"}
    if site:
        notebook = f"{name}/blob/{BRANCH}/colab/{lesson}.ipynb"
        links["Colab"] = f"https://colab.research.google.com/github/{notebook}"
    return links


def say_how_to_run(app: Sphinx, page: nodes.document, name: str) -> None:
    folder, _, lesson = name.partition("/")
    if folder != "lessons":
        return
    install = app.builder.get_relative_uri(name, "book/install")
    line = (
        f'To run this lesson, <a href="{install}">install the course</a>, then open its notebook '
        f'or <a href="../_sources/{name}.ipynb" download>download it alone</a>.'
    )
    links = launch_links(app.config.course_repository, app.config.course_site, lesson)
    for service, address in links.items():
        line += f' <a class="launch" href="{address}">Open in {service}</a>'
    section = page.next_node(nodes.section)
    section.insert(1, nodes.raw("", f'<p class="how-to-run">{line}</p>', format="html"))
