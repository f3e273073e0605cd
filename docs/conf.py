"""How Sphinx builds the manual's site from the repository's Markdown pages. CONTRIBUTING.md has the command."""

import shutil
from pathlib import Path

from docutils.writers.html5_polyglot import HTMLTranslator
from sphinx.application import Sphinx

from artiscope import __version__

# The pages in the sidebar. Sphinx warns of any page that is not here.
CONTENTS = {
    "Tutorials": ["own-data", "own-study", "gestures", "audio", "ultrasound", "ultrasound-study", "gallery"],
    "Guides": ["report", "checks", "alignment", "other-languages", "vowels", "reruns", "cluster", "library"],
    "Methods": [
        *("method-roles", "method-placement", "method-studies", "method-gestures"),
        *("method-comparisons", "method-whole-speakers", "method-continuum", "limitations"),
    ],
    "Reference": ["configuration", "formats", "outputs", "reference", "performance", "corpora"],
    "The project": ["../CHANGELOG", "../CONTRIBUTING", "architecture"],
}

project = "artiscope"
copyright = "The artiscope authors"
release = __version__
root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "docs/*.rst"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
default_role = "literal"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_use_ivar = True
html_theme = "furo"
html_title = f"artiscope {release}"
html_copy_source = False
html_math_renderer = "mathml"


def _add_contents(app: Sphinx, page: str, text: list[str]) -> None:
    """Here, so that the README has no markup of Sphinx's."""
    for caption, names in CONTENTS.items() if page == root_doc else ():
        entries = "\n".join(f"docs/{name}" for name in names)
        text[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"


def _add_index(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    """Formulas become MathML, which browsers typeset without fetching a script."""
    app.add_html_math_renderer("mathml", (HTMLTranslator.visit_math, None), (HTMLTranslator.visit_math_block, None))
    app.connect("source-read", _add_contents)
    app.connect("build-finished", _add_index)
