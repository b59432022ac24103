"""Self-contained HTML pages, which share one look. Their templates are in `templates/`."""

import base64
import functools
import hashlib
from collections.abc import Sequence
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from jaxcheckers.support.errors import printable
from jaxcheckers.viz.words import counted


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("jaxcheckers.viz"),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["counted"] = counted
    return templates


def render(template: str, **context: Any) -> Markup:
    """Fills in a template. Every string stays text, unless it is `Markup`."""
    return Markup(_templates().get_template(template).render(context))


def page(title: str, body: Markup, assets: Sequence[str] = ()) -> str:
    """A whole page in the shared look. Its policy lets it run its own script and load nothing.

    Args:
        title: Text.
        body: What `render` gave.
        assets: The names of the `.css` and `.js` files that the body needs.
    """
    folder = resources.files("jaxcheckers.viz") / "templates"

    def joined(ending: str) -> Markup:
        names = (name for name in ("page.css", *assets) if name.endswith(ending))
        return Markup("".join((folder / name).read_text("utf-8") for name in names))

    style, script = joined(".css"), joined(".js")
    digest = Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode())
    return str(render("page.html", title=title, body=body, style=style, script=script, hash=digest))
