"""The config's `analyses` chooses what is built, and the report's Methods name only what ran."""

import re

import pytest
from in_process import build
from running import write_config
from writers import write_speaker

from artiscope.config import CHOICES
from artiscope.tables import read_table
from artiscope.workflow.records import Record

# By a result that only that analysis has, and by words that only its Methods have.
SIGNS = {
    "roles": ("roles/anna/1d/dfs-1.7.tsv", "searched greedily"),
    "gestures": ("gestures/anna/gestures.tsv", "Gestures (Browman"),
    "papers": ("roles/anna/1d/es-1.7.tsv", "exhaustively (ES)"),
    "phones": ("phones/anna/positions.tsv", "a mixture of two Gaussians"),
    "time_course": ("roles/anna/1d/time_course.tsv", "Roles were also found at"),
    "coarticulation": ("roles/anna/coarticulation.tsv", "For coarticulation"),
    "sensitivity": ("roles/anna/1d/sensitivity-1.7.tsv", "For sensitivity"),
}
NEEDS = {
    "papers": {"roles"},
    "phones": {"roles", "gestures", "time_course"},
    "time_course": {"roles"},
    "sensitivity": {"roles"},
}
ROLES = {"dimensions": [1], "resamples": 10, "folds": 2}


def methods_after_building(folder, speaker=None, count=24, **config):
    write_speaker(folder / "takes", count=count)
    write_config(
        folder, {"speakers": [{"name": "anna", "source": "takes", **(speaker or {})}], "roles": ROLES} | config
    )
    build(folder)
    page = (folder / "results/report.html").read_text()
    return re.findall(r'id="Methods"(.*?)id="[^"]*References"', page, re.DOTALL)[0]


def built_in(folder):
    return {name for name, (result, _) in SIGNS.items() if (folder / "results" / result).exists()}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name == "roles" else pytest.mark.slow) for name in CHOICES]
)
def test_each_runs_alone_to_a_report_with_only_what_it_needs(tmp_path, name):
    methods = methods_after_building(tmp_path, analyses=name)
    expected = {name, *NEEDS.get(name, ())}
    assert built_in(tmp_path) == expected
    assert {each for each, (_, words) in SIGNS.items() if words in methods} == expected
    assert ("plateau_duration" in read_table(tmp_path / "results/summary/tokens.tsv")) == ("gestures" in expected)


@pytest.mark.slow
def test_one_that_leaves_the_list_leaves_the_results_and_changes_no_other_table(tmp_path):
    methods_after_building(tmp_path)
    assert built_in(tmp_path) == set(CHOICES)
    before = {path: path.read_bytes() for path in tmp_path.glob("results/roles/anna/1d/*.tsv")}
    methods_after_building(tmp_path, analyses=["roles"])
    assert built_in(tmp_path) == {"roles"}
    left = list(tmp_path.glob("results/roles/anna/1d/*.tsv"))
    assert len(left) == 6
    assert all(path.read_bytes() == before[path] for path in left)


@pytest.mark.slow
def test_a_comparison_is_built_whatever_the_list(tmp_path):
    comparison = {"name": "place", "by": "word_position", "levels": ["initial", "medial"], "shuffles": 100}
    methods = methods_after_building(tmp_path, count=60, analyses=[], comparisons=[comparison])
    assert built_in(tmp_path) == {"roles", "gestures"}
    assert "In each speaker" in methods


@pytest.mark.slow
@pytest.mark.parametrize(("count", "are_enough"), [(4, False), (24, True)])
def test_methods_name_resampling_only_if_there_were_enough_takes(tmp_path, count, are_enough):
    roles = ROLES | {"min_tokens": 4, "folds": 5}
    methods = methods_after_building(tmp_path, count=count, analyses=["papers", "coarticulation"], roles=roles)
    claims = ("bootstrap resamples", "5-fold cross-validation", "percentile intervals")
    assert [claim in methods for claim in claims] == [are_enough] * 3
    steps = Record.load(tmp_path / "results", "resample_stability/anna/1d-1.7").steps
    assert ("bootstrap of the roles" in steps) == are_enough


@pytest.mark.slow
@pytest.mark.parametrize("has_digits", [False, True])
def test_methods_say_that_stress_digits_were_dropped_only_if_there_were_any(tmp_path, has_digits):
    write_speaker(tmp_path / "better", count=1)
    grid = tmp_path / "better/take1.TextGrid"
    grid.write_text(re.sub('"[aeo]"', '"AA1"' if has_digits else '"AA"', grid.read_text()))
    methods = methods_after_building(tmp_path, {"spelling": "arpabet", "labels": "better"}, analyses=[])
    assert ("stress digits were dropped" in methods) == has_digits


@pytest.mark.slow
def test_methods_name_the_steps_of_a_study_of_one_speaker_and_no_others(tmp_path):
    comparison = {"name": "place", "by": "word_position", "levels": ["initial", "medial"], "shuffles": 100}
    methods = methods_after_building(tmp_path, count=60, comparisons=[comparison])
    steps = ["articulograph", "low-pass filtered", "drift and steps", *(words for _, words in SIGNS.values())]
    steps += ["by the position in the word", "permutation of the residuals", "Spread was"]
    others = ["Across speakers", "Between groups", "ultrasound", "Burg", "Support vector", "Head movement", "stress"]
    others += ["jackknife", "It was repeated", "over the words", "word_position"]
    assert [step for step in steps + others if step in methods] == steps
