"""Copy the gallery's figures from the demo's results, and take the README's picture of its report."""

import shutil
import sys
from pathlib import Path

from browser import opened
from PIL import Image

GALLERY = Path(__file__).with_name("gallery")
FIGURES = {
    "roles": "roles/synthetic-a/1d/1.7/roles",
    "phone": "phones/synthetic-a/phone-1",
    "activations": "roles/synthetic-a/time_course-1.7/activations",
    "coarticulation": "roles/synthetic-a/coarticulation/coarticulation",
    "outlines": "ema/synthetic-a/outlines",
    "drift": "ema/synthetic-a/drift",
    "landmarks": "gestures/synthetic-a/examples",
    "score": "gestures/synthetic-a/score",
    "differences": "comparisons/style/differences-1",
    "curves": "comparisons/timing/curves-speakers",
    "scores": "continuum/synthetic-voices/scores-2",
    "vowel-space": "vowels/synthetic-voices/vowel-space",
}

results = Path(sys.argv[1] if sys.argv[1:] else "results")
shutil.rmtree(GALLERY, ignore_errors=True)
GALLERY.mkdir()
for name, figure in FIGURES.items():
    image = Image.open(results / f"figures/{figure}.png").convert("RGB").reduce(2)
    image.quantize(128).save(GALLERY / f"{name}.png", optimize=True)
with opened(results / "report.html") as page:
    page.set_viewport_size({"width": 1100, "height": 800})
    page.screenshot(path=GALLERY / "report.png")
