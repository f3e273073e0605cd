import json

import pytest
from running import planned, snakemake, write_config

from artiscope.tables import read_table

pytestmark = pytest.mark.slow


def test_an_own_continuum_is_trained_with_its_best_grid_point(tmp_path):
    vowels = {"iy ih eh ae": "spread", "ah ax aa": "neutral", "ow uw": "round", "p b f v th dh s k g": "nil"}
    rows = "".join(f"{phone},{value}\n" for phones, value in vowels.items() for phone in phones.split())
    (tmp_path / "lips.csv").write_text("phone,rounding\n" + rows)
    continuum = {"engine": "blocked", "features": {"rounding": {"values": ["spread", "neutral", "round"]}}}
    corpus = {"name": "synthetic", "source": "demo:voices", "feature_table": "lips.csv"}
    write_config(tmp_path, {"corpora": [corpus], "continuum": continuum | {"grid": {"gamma": [100, 0.02]}}})
    feature = "results/continuum/synthetic/rounding"
    snakemake(tmp_path, f"{feature}/regr-grid.tsv", f"{feature}/regr.model")
    grid = read_table(tmp_path / feature / "regr-grid.tsv").set_index("gamma")
    assert grid.accuracy[0.02] > grid.accuracy[100] + 15
    assert grid.chosen.to_dict() == {100: False, 0.02: True}
    fit = json.loads((tmp_path / feature / "work/regr-fit.json").read_text())
    assert (fit["gamma"], fit["engine"]) == (0.02, "blocked")

    (tmp_path / "lips.csv").write_text("phone,rounding\n" + rows.replace("aa,neutral", "aa,round"))
    rules = {job.split("/")[0] for job in planned(tmp_path, f"{feature}/regr.model")}
    assert rules == {"split_frames", "try_parameters", "train_system"}, "no vectors are computed again"
