import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
