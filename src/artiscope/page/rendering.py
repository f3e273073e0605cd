"""From blocks to one page that needs no other file."""

import base64
import hashlib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from artiscope.page.blocks import Section, anchor
from artiscope.page.part import Part

_PAGE = Path(__file__).with_name("page.html.jinja")


def render_page(title: str, sections: list[Section], parts: list[Part]) -> str:
    """The page's text, with the styles and scripts of the `parts`."""
    style = "".join(part.style for part in parts)
    script = "".join(part.script for part in parts)
    # The page may run this script and no other, whatever a label holds.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    seen: Counter[str] = Counter()

    def distinct_anchor(chapter: str, title: str) -> str:
        place = anchor(chapter, title)
        seen[place] += 1
        return place if seen[place] == 1 else f"{place}-{seen[place]}"

    return render(
        _PAGE, title=title, sections=sections, anchor=distinct_anchor, style=style, script=script, script_hash=digest
    )


def render(template: Path, **values: Any) -> str:
    """A Jinja template, filled in. All text is escaped, unless the template marks it as safe."""
    return _loaded(template).render(**values)


@cache
def _loaded(template: Path) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template(template.name)
