import base64
import io

import numpy as np
import pytest
from PIL import Image

from artiscope.drawing import style
from artiscope.drawing.gallery import save_figures
from artiscope.drawing.sheet import Sheet
from artiscope.support.files import read_json


@pytest.mark.parametrize("pixels", range(6))
def test_one_thin_line_keeps_its_colour_wherever_it_lies(tmp_path, pixels):
    sheet = Sheet(2)
    sheet.text(1, 0.2, "Black text")
    height = 0.5 + pixels / 300
    sheet.line([(0.1, height), (1.9, height)], "#ff0000", 0.5)
    save_figures(tmp_path / "figures", [style.CaptionedFigure("line", sheet.finished(1), "")], {}, synthetic=False)
    for_screen = io.BytesIO(base64.b64decode(read_json(tmp_path / "figures/captions.json")["line"]["png"]))
    for file in (tmp_path / "figures/line.png", for_screen):
        image = np.asarray(Image.open(file).convert("RGB"), int)
        assert (image[..., 0] - image[..., 1]).max() > 100
        assert (image[0] == 255).all()
