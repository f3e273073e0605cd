"""Where files go that must leave their place, and are not to be lost."""

import shutil
from datetime import datetime
from pathlib import Path

OUTDATED = "outdated"


def new_shelf(results: Path) -> Path:
    """The folder for what is set aside now."""
    return results / OUTDATED / datetime.now().strftime("%Y-%m-%d_%H-%M-%S.%f")[:-3]


def move(path: Path, target: Path) -> None:
    """A file, link or folder, to a folder that need not exist yet."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, target)
