import zipfile
from pathlib import Path

import pytest

from artiscope.cli import main
from artiscope.tables import read_table


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    zipfile.ZipFile(Path(__file__).parents[1] / "data/study-of-0.2.0.zip").extractall(folder)
    return next(folder.rglob("baseline.model")).parents[1]


@pytest.fixture
def predict(models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        main(["predict", str(models), *map(str, arguments)])
        return read_table("predictions/tokens.tsv")

    return run
