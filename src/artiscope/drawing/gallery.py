"""A folder of figures in the chosen formats, with `captions.json`, which has a small image of each for the report."""

import base64
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import matplotlib.backends.backend_pdf  # noqa: F401 (loaded here, so that jobs find it loaded)
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from artiscope.drawing import style
from artiscope.drawing.style import VERMILION, CaptionedFigure
from artiscope.support.files import StrPath, atomic, captions_in, write_json

_PRINT_DPI = 300
_SCREEN_DPI = 150
_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def save_figures(folder: StrPath, figures: Iterable[CaptionedFigure], look: dict[str, Any], *, synthetic: bool) -> None:
    """`look` is the config's `figures`. It holds while `figures` are drawn, so pass generators."""
    style.use(look)
    with atomic(folder) as scratch:
        scratch.mkdir()
        entries = {}
        for name, figure, caption in figures:
            image = save_figure(scratch / name, figure, synthetic=synthetic)
            _with_palette(image, 64).save(stream := io.BytesIO(), "PNG")
            entries[name] = {
                "caption": caption,
                "file": f"{name}.{style.settings.formats[-1]}",
                "inches": figure.get_figwidth(),
                "png": base64.b64encode(stream.getvalue()).decode(),
            }
        write_json(captions_in(scratch), entries)


def save_figure(stem: Path, figure: Figure, *, synthetic: bool) -> Image.Image:
    """Returns its image for the screen."""
    formats = style.settings.formats
    figure.set_dpi(_PRINT_DPI if "png" in formats else _SCREEN_DPI)
    canvas = FigureCanvasAgg(figure)
    if synthetic:
        figure.text(0.995, 0.998, "Synthetic data", color=VERMILION, ha="right", va="top", size="small")
    # Laid out once, not again for each format.
    if engine := figure.get_layout_engine():
        engine.set(rect=(0, 0, 1, 1 - synthetic * style.scaled(0.12) / figure.get_figheight()))  # type: ignore[call-arg]
        engine.execute(figure)
    figure.set_layout_engine(None)
    for suffix in _UNDATED.keys() & formats:
        figure.savefig(f"{stem}.{suffix}", metadata=_UNDATED[suffix])
    canvas.draw()
    image = Image.frombuffer("RGBX", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBX", 0, 1).convert(
        "RGB"
    )
    if "png" not in formats:
        return image
    # Choosing the colours takes longer than applying them, and every line is at least two pixels wide.
    sample = image.resize((image.width // 2, image.height // 2), Image.Resampling.NEAREST)
    _with_palette(image, 256, sample).save(f"{stem}.png", dpi=(_PRINT_DPI, _PRINT_DPI), compress_level=1)
    return image.reduce(_PRINT_DPI // _SCREEN_DPI)


def _with_palette(image: Image.Image, colours: int, sample: Image.Image | None = None) -> Image.Image:
    """It has far fewer bytes to compress, and these figures have few colours. `sample` shows which, if given."""
    reduced = (sample or image).quantize(colours, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    if sample:
        reduced = image.quantize(palette=reduced, dither=Image.Dither.NONE)
    # The background, which shows in the corner, has been averaged with the palest marks.
    palette = reduced.getpalette() or []
    background = 3 * cast(int, reduced.getpixel((0, 0)))
    palette[background : background + 3] = [255, 255, 255]
    reduced.putpalette(palette)
    return reduced
