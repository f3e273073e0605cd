"""From blocks to one page that needs no other file."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from artiscope.page.blocks import Section, anchor
from artiscope.page.part import Part

_PAGE = Path(__file__).with_name("page.html.jinja")
_ADDRESSES = _PAGE.with_name("addresses.js")


def render_page(title: str, sections: list[Section], parts: list[Part], files: Collection[str], root: str = "") -> str:
    """The page's text, with the styles and scripts of the `parts`.

    Where its text names one of the `files`, that becomes a link. `root` leads from the page to the results folder.
    """
    style = "".join(part.style for part in parts)
    script = _ADDRESSES.read_text(encoding="utf-8") + "".join(part.script for part in parts)
    # The page may run this script and no other, whatever a label holds.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    seen: Counter[str] = Counter()

    def distinct_anchor(chapter: str, title: str) -> str:
        place = anchor(chapter, title)
        seen[place] += 1
        return place if seen[place] == 1 else f"{place}-{seen[place]}"

    longest_first = sorted(files, key=len, reverse=True)
    file_names = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")

    def around_files(text: str) -> list[str]:
        """Every second piece is a file's name."""
        return file_names.split(text) if "/" in text else [text]

    values = {
        "anchor": distinct_anchor,
        "place_of": anchor,
        "around_files": around_files,
        "root": root,
        "script_hash": digest,
    }
    return render(_PAGE, title=title, sections=sections, style=style, script=script, **values)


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
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(template.name)
