"""A folder of figures in the chosen formats, with `captions.json`, which has a small image of each for the report."""

import base64
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib.backends.backend_pdf  # noqa: F401 (loaded here, so that jobs find it loaded)
import numpy as np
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
            pixels = save_figure(scratch / name, figure, synthetic=synthetic)
            _with_palette(pixels, 64).save(stream := io.BytesIO(), "PNG")
            entries[name] = {
                "caption": caption,
                "file": f"{name}.{style.settings.formats[-1]}",
                "inches": figure.get_figwidth(),
                "png": base64.b64encode(stream.getvalue()).decode(),
            }
        write_json(captions_in(scratch), entries)


def save_figure(stem: Path, figure: Figure, *, synthetic: bool) -> np.ndarray:
    """Returns its pixels for the screen."""
    formats = style.settings.formats
    figure.set_dpi(_PRINT_DPI if "png" in formats else _SCREEN_DPI)
    canvas = FigureCanvasAgg(figure)
    if synthetic:
        figure.text(0.995, 0.998, "Synthetic data", color=VERMILION, ha="right", va="top", size="small")
    # matplotlib would measure every tick, each time it draws, to place labels that are empty.
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if not axis.get_label_text():
                axis.set_label_coords(0.5, 0.5)
    # Laid out once, not again for each format.
    if engine := figure.get_layout_engine():
        engine.set(rect=(0, 0, 1, 1 - synthetic * style.scaled(0.12) / figure.get_figheight()))  # type: ignore[call-arg]
        engine.execute(figure)
    figure.set_layout_engine(None)
    for suffix in _UNDATED.keys() & formats:
        figure.savefig(f"{stem}.{suffix}", metadata=_UNDATED[suffix])
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())
    if "png" not in formats:
        return pixels
    _with_palette(pixels, 256).save(f"{stem}.png", dpi=(_PRINT_DPI, _PRINT_DPI), compress_level=1)
    image = Image.frombuffer("RGBX", canvas.get_width_height(), pixels, "raw", "RGBX", 0, 1)
    return np.asarray(image.reduce(_PRINT_DPI // _SCREEN_DPI))


def _with_palette(pixels: np.ndarray, colours: int) -> Image.Image:
    """It has far fewer bytes to compress, and these figures have few colours. `pixels` is (height, width, 4)."""
    # Most pixels repeat the one before, so colours are chosen for whole runs.
    packed = pixels.view(np.uint32).ravel()
    starts = np.flatnonzero(np.r_[True, packed[1:] != packed[:-1]])
    lengths = np.diff(starts, append=len(packed))
    runs = packed[starts].view(np.uint8).reshape(1, -1, 4)
    reduced = Image.fromarray(runs).convert("RGB").quantize(colours, Image.Quantize.FASTOCTREE)
    numbers = np.asarray(reduced)[0]
    # Long runs settle each colour, so that the background and the fills keep their own.
    weights = np.square(lengths, dtype=float)
    totals = np.bincount(numbers, weights).clip(1)
    palette = np.column_stack([np.bincount(numbers, weights * runs[0, :, band]) / totals for band in range(3)])
    image = Image.fromarray(np.repeat(numbers, lengths).reshape(pixels.shape[:2]))
    image.putpalette(palette.round().astype(np.uint8).tobytes())
    return image
