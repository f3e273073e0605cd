import base64
import io
import re
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from artiscope.drawing import style
from artiscope.drawing.gallery import save_figures
from artiscope.drawing.sheet import Sheet
from artiscope.support.files import read_json


def saved_images(sheet, tmp_path):
    """For print, and for the screen."""
    save_figures(tmp_path / "figures", [style.CaptionedFigure("one", sheet.finished(1), "")], {}, synthetic=False)
    for_screen = io.BytesIO(base64.b64decode(read_json(tmp_path / "figures/captions.json")["one"]["png"]))
    return [np.asarray(Image.open(file).convert("RGB"), int) for file in (tmp_path / "figures/one.png", for_screen)]


@pytest.mark.parametrize("pixels", range(6))
@pytest.mark.parametrize("width", [0.4, 0.5])
def test_one_thin_line_keeps_its_colour_wherever_it_lies(tmp_path, pixels, width):
    sheet = Sheet(2)
    sheet.text(1, 0.2, "Black text")
    height = 0.5 + pixels / 300
    sheet.line([(0.1, height), (1.9, height)], "#ff0000", width)
    for image in saved_images(sheet, tmp_path):
        assert (image[..., 0] - image[..., 1]).max() > 100
        assert (image[0] == 255).all()


def test_fills_keep_their_colours_under_text(tmp_path):
    fills = [(230, 159, 0), (86, 180, 233), (0, 114, 178), (221, 221, 221)]
    sheet = Sheet(2)
    for place, fill in enumerate(fills):
        sheet.box(0.5 * place, 0.2, 0.5, 0.6, to_hex(np.divide(fill, 255)))
        sheet.text(0.5 * place + 0.25, 0.6, "Text")
    for image in saved_images(sheet, tmp_path):
        height, width, _ = image.shape
        assert_allclose(image[round(0.3 * height), width // 8 :: width // 4], fills, atol=1)


TEXTS = [
    *((x, y, "1", {"ha": "center", "va": "center_baseline"}) for x in (0.2, 0.7) for y in (0.1, 0.4)),
    (1.2, 0.1, "1", {"ha": "center", "va": "center_baseline", "color": "red"}),
    (0.3, 0.7, "ʃ\ntwo lines", {"ha": "left", "va": "bottom"}),
    (1.8, 0.5, "Upright", {"ha": "right", "va": "center", "rotation": 90}),
]


def texts_in_svg(figure):
    """Each line's place, its colour, its turn and size, and its glyphs."""
    figure.savefig(stream := io.StringIO(), format="svg")
    pattern = r'<g ([^>]*)transform="translate\((\S+) (\S+)\)([^>]*)>(.*?)</g>'
    return sorted(
        (round(float(x), 3), round(float(y), 3), colour, turn, re.findall(r"<use [^>]*>", glyphs))
        for colour, x, y, turn, glyphs in re.findall(pattern, stream.getvalue(), re.DOTALL)
    )


def pixels_of(figure):
    figure.savefig(stream := io.BytesIO(), format="png", dpi=300)
    return np.asarray(Image.open(stream))


def test_stamped_texts_lie_where_matplotlib_puts_its_own():
    style.use({})
    sheet = Sheet(2)
    plain = Figure((2, 1))
    for x, y, text, look in TEXTS:
        sheet.text(x, y, text, **look)
        plain.text(x / 2, 1 - y, text, size=style.settings.font_size, **look)
    stamped = sheet.finished(1)
    assert_array_equal(pixels_of(stamped), pixels_of(plain))
    assert len(texts_in_svg(plain)) == len(TEXTS) + 1
    assert texts_in_svg(stamped) == texts_in_svg(plain)


DRAW = """
from artiscope.drawing import gallery, sheet, style

page = sheet.Sheet(2)
page.box(0.8, 0.4, 0.4, 0.2, "red")
page.text(0.3, 0.1, "Outside the box")
figures = [style.CaptionedFigure("one", page.finished(1), "")]
gallery.save_figures("figures", figures, {"formats": ["png", "svg"]}, synthetic=False)
"""


def test_a_users_own_matplotlib_settings_change_no_figure(tmp_path):
    drawn = []
    for name, settings in {"plain": "", "own": "savefig.bbox: tight\nfigure.facecolor: grey\n"}.items():
        (folder := tmp_path / name).mkdir()
        (folder / "matplotlibrc").write_text(settings)
        subprocess.run([sys.executable, "-c", DRAW], cwd=folder, check=True)
        drawn.append([(folder / "figures" / file).read_bytes() for file in ("one.png", "one.svg")])
    assert drawn[0] == drawn[1]
