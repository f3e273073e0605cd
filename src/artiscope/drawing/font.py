"""The figures' font: DejaVu Sans, which ships with matplotlib and covers the IPA."""

from functools import cache
from pathlib import Path

import matplotlib as mpl
from fontTools import subset
from matplotlib import font_manager

from artiscope.support.files import atomic
from artiscope.support.system import user_cache

_WHOLE = "DejaVu Sans"
_SLIM = "Artiscope Sans"
BOLD = {"family": _WHOLE, "weight": "bold"}
# Latin, the IPA, Greek, punctuation, arrows, the minus sign and shapes.
_RANGES = [(0x20, 0x2FF), (0x370, 0x3C9), (0x2010, 0x2026), (0x2190, 0x2199), (0x2212, 0x2212), (0x25CB, 0x25CF)]
_FAMILY_NAMES = (1, 4, 16)
_POSTSCRIPT_NAME = 6


def families() -> list[str]:
    """A slim copy comes first, because embedding from the whole font takes as long as drawing a figure does."""
    folder = user_cache("artiscope")
    if folder is None:
        return [_WHOLE]
    path = folder / f"slim-sans-{mpl.__version__}.ttf"
    if not path.exists():
        _write_slim_copy(path)
    font_manager.fontManager.addfont(path)
    return [_SLIM, _WHOLE]


def _write_slim_copy(path: Path) -> None:
    unused = ["GPOS", "GSUB", "GDEF", "MATH", "FFTM"]
    # Without the glyphs' names, they would be worked out again for each figure.
    options = subset.Options(hinting=False, drop_tables=unused, name_IDs=["*"], glyph_names=True)
    font = subset.load_font(str(font_manager.findfont(_WHOLE)), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[code for first, last in _RANGES for code in range(first, last + 1)])
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (*_FAMILY_NAMES, _POSTSCRIPT_NAME):
            record.string = _SLIM.replace(" ", "") if record.nameID == _POSTSCRIPT_NAME else _SLIM
    with atomic(path) as scratch:
        font.save(scratch)


@cache
def glyphs() -> set[int]:
    """The code points that the font can draw."""
    return set(font_manager.get_font(font_manager.findfont(_WHOLE)).get_charmap())
