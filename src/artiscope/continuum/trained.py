"""The files of a folder of trained continuums."""

from collections.abc import Iterable
from pathlib import Path

from artiscope.continuum.systems import BASELINE
from artiscope.errors import FileError


def models_in(folder: Path, systems: Iterable[str]) -> list[Path]:
    """Those systems' models, for each feature that has a folder there."""
    features = sorted(path.parent for path in folder.glob(f"*/{BASELINE.name}.model"))
    if not features:
        raise FileError(folder, "it holds no trained continuum", "Name a folder such as results/continuum/<corpus>.")
    return [feature / f"{system}.model" for feature in features for system in systems]
