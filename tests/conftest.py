import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from planting import Recorded

from artiscope.sources.archives import unpack
from artiscope.support.resources import WORKFLOW_DIR

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("ARTISCOPE_DATA")
    if not folder:
        pytest.skip("ARTISCOPE_DATA does not name the folder with the real corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def msak0_folder(real_data, tmp_path_factory):
    unpack(real_data / "msak0_v1.1.tar.gz", folder := tmp_path_factory.mktemp("msak0") / "files", "msak0")
    return folder


@pytest.fixture(scope="session")
def msak0_recorded(msak0_folder):
    return Recorded.read(msak0_folder, preset="mocha", corrections=str(WORKFLOW_DIR / "data/corrections/msak0.tsv"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
