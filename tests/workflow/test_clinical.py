"""Five synthetic patients against five controls, and a robust comparison, from the files to the report."""

import numpy as np
import pytest
from browser import methods_of, open_report
from running import snakemake, write_config
from speaker_designs import write_prompts

from artiscope.tables import read_table

pytestmark = pytest.mark.slow
COMPARISONS = [
    {
        "name": "patients",
        "by": "group",
        "levels": ["patient", "control"],
        "measures": ["range", "working_space", "sti"],
    },
    {
        "name": "sibilants",
        "by": "phone",
        "levels": ["s", "sh"],
        "interaction": "style",
        "channels": ["TT"],
        "measures": ["distance", "pillai"],
    },
    {"name": "merger", "by": "phone", "levels": ["s", "sh"], "measures": ["pillai"]},
    {
        "name": "robust",
        "by": "style",
        "phones": ["sh", "k"],
        "measures": ["position", "displacement"],
        "robustness": True,
    },
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinical")
    speakers = []
    for number in range(10):
        size, noise, group = (0.75, 2, "patient") if number % 2 else (1, 1, "control")
        write_prompts(folder / f"s{number}", np.random.default_rng(number), size=size, noise=noise)
        own = {"attributes": {"group": group}, "metadata": f"s{number}.csv", "drift_correction": number > 0}
        speakers.append({"name": f"s{number}", "source": f"s{number}", **own})
    config = {"analyses": [], "speakers": speakers, "comparisons": COMPARISONS}
    write_config(folder, config | {"roles": {"dimensions": [1], "resamples": 10}})
    snakemake(folder)
    return folder


def group_rows(folder, name, table="differences"):
    return read_table(folder / f"results/comparisons/{name}/{table}.tsv", text=["level"]).query("speaker == ''")


def test_patients_have_a_smaller_range_and_a_larger_sti(folder):
    found = group_rows(folder, "patients").query("significant")
    signs = found.groupby("measure").difference.agg(lambda own: set(np.sign(own)))
    assert (signs["range"], signs["sti"]) == ({-1}, {1})
    means = read_table(folder / "results/comparisons/patients/means.tsv").query("speaker != '' and channel == 'TTy'")
    assert means.groupby("measure").speaker.nunique().to_dict() == {"range": 10, "sti": 10}


def test_the_halved_contrast_is_found_and_each_speaker_has_a_score(folder):
    rows = group_rows(folder, "sibilants")
    assert (list(rows.measure), set(rows.interaction_level)) == (["distance", "pillai"], {"casual"})
    assert (rows.significant & (rows.difference < 0)).all()
    scores = read_table(folder / "results/comparisons/merger/means.tsv").query("speaker != ''")
    assert (len(scores), scores["mean"].between(0, 1).all()) == (10, True)


def test_every_choice_is_tried_and_one_of_them_equals_a_run_of_its_own(folder):
    rows = group_rows(folder, "robust", "robustness")
    assert set(rows.change) == {
        *("filter 10 Hz", "sampling point 0.4", "sampling point 0.6", "drift correction on", "drift correction off"),
        *("threshold 0.1", "threshold 0.3", "definition mview", *(f"without s{number}" for number in range(10))),
    }
    assert rows.query("phone == 'sh' and channel == 'TTx'").difference.nunique() == rows.change.nunique() - 2
    effects = read_table(folder / "results/comparisons/robust/effects.tsv").query("phone == 'sh' and channel == 'TTx'")
    without = rows.query("phone == 'sh' and channel == 'TTx' and change == 'without s3'").difference.item()
    assert without == pytest.approx(effects.effect[effects.speaker != "s3"].mean(), abs=1e-3)


def test_the_report_says_it_in_words(folder):
    text = open_report(folder / "results/report.html")
    for expected in (
        "The range of the height of the lower lip is smaller (LLy) in patient than in control",
        "The distance between s and sh is smaller in casual than in clear",
        "It held under every other choice",
        "It was repeated with the filter at 10 Hz",
        "mean over subsamples",
        "That is not MVIEW's definition",
    ):
        assert expected in text
    for name in ("robust/robustness", "merger/contrasts", "patients/means"):
        assert (folder / f"results/figures/comparisons/{name}.pdf").exists()


def test_methods_name_the_steps_of_a_study_of_groups_and_no_others(folder):
    methods = methods_of(open_report(folder / "results/report.html"))
    steps = [
        "articulograph",
        "Between groups",
        "flipping the signs",
        "spatiotemporal index",
        "Pillai's trace",
        "jackknife",
    ]
    steps += [
        "as MVIEW defines them",
        "share of gestures",
        "searched greedily",
        "checked automatically",
        "by the t-test",
    ]
    others = ["ultrasound", "Burg", "Support vector", "exhaustively", "slope over", "Spread was", "mixture", "stress"]
    others += ["Bartlett"]
    assert [step for step in steps + others if step in methods] == steps
    assert "_" not in methods
