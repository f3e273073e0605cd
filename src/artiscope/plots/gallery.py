"""A folder of figures, each as PNG and PDF, with `captions.json` for the report."""

from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure

from artiscope import layout
from artiscope.files import StrPath, atomic, write_json
from artiscope.plots.style import VERMILION, CaptionedFigure


def save_figures(folder: StrPath, figures: Iterable[CaptionedFigure], *, synthetic: bool) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        captions = {}
        for name, figure, caption in figures:
            save_figure(scratch / name, figure, synthetic=synthetic)
            captions[name] = caption
        write_json(layout.captions_in(scratch), captions)


def save_figure(stem: Path, figure: Figure, *, synthetic: bool) -> None:
    if synthetic:
        figure.text(1, 1, "Synthetic data", color=VERMILION, ha="right", va="bottom", in_layout=True)
    # Laid out once, not again for each format.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    box = figure.get_tightbbox().padded(0.05)
    figure.savefig(f"{stem}.png", bbox_inches=box, pil_kwargs={"compress_level": 2})
    figure.savefig(f"{stem}.pdf", bbox_inches=box, metadata={"CreationDate": None})
