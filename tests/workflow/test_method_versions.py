"""Each version of a costly method is held to a sample of what it writes, which is stored in tests/data/methods.

Users keep such results through every upgrade that leaves the version as it is. So if a test here fails, raise the
version in the method's `analysis.py`. The next run of the tests stores its sample; delete the one before.
"""

import json
import re
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from in_process import build
from running import write_config
from small_study import COSTLY_RULES, costly_records, costly_targets, write_study
from writers import write_turns

from artiscope.acoustics import analysis as acoustics
from artiscope.acoustics.sound import Sound
from artiscope.alignment import analysis as alignment
from artiscope.continuum import analysis as continuum
from artiscope.papers import analysis as papers
from artiscope.svm import Model
from artiscope.tables import read_table

STORED = Path(__file__).parents[1] / "data/methods"
METHODS = {
    "align_transcripts": alignment.ALIGNMENT,
    "compute_vectors": acoustics.MFCC_VECTORS,
    "search_exhaustively": papers.EXHAUSTIVE_SEARCH,
    "cross_validate": papers.HELD_OUT_FIT,
    "try_parameters": continuum.GRID_POINT,
    "train_system": continuum.TRAINING,
    "apply_models": continuum.ANSWERING,
    "score_system": continuum.SCORING_OF_A_CORPUS,
}
# Wording, and what may differ within the solver's tolerance.
NOT_HELD = {"reason", "notes", "engine", "support_vectors", "model_sha256", "weights_sha256"}
TOLERANCE = {"rel": 1e-3, "abs": 5e-3, "nan_ok": True}
ONE_FRAME = {"abs": 1.0}  # in percent
MOST_VALUES = 60


def thinned(value):
    if isinstance(value, dict):
        return {key: thinned(own) for key, own in value.items() if key not in NOT_HELD}
    if isinstance(value, list):
        step = len(value) // MOST_VALUES + 1
        is_numeric = value and all(isinstance(each, int | float) for each in value)
        return [len(value), thinned(float(np.abs(value).mean())) if is_numeric else None, *map(thinned, value[::step])]
    return float(f"{value:.6g}") if isinstance(value, float) else value


def content(file):
    if file.suffix == ".model":
        model = Model.load(file)
        points = np.random.default_rng(0).uniform(-0.5, 0.5, (8, model.support_vectors.shape[1]))
        return {"labels": model.labels.tolist(), "values": model.decision_values(points).ravel().tolist()}
    if file.suffix == ".npz":
        arrays = np.load(file)
        is_a_models_copy = "coefficients" in arrays
        return sorted(arrays) if is_a_models_copy else {name: arrays[name].tolist() for name in arrays}
    if file.suffix == ".f32":
        return np.fromfile(file, np.float32).tolist()
    if file.suffix == ".tsv":
        return read_table(file).to_dict("list")
    if file.suffix == ".TextGrid":
        intervals = re.findall(r'xmax = (\S+)\s+text = "(.*)"', file.read_text())
        return [[float(end), label] for end, label in intervals]
    return json.loads(file.read_text())


def sample(folder, rule):
    records = [record for job, record in costly_records(folder).items() if job.startswith(f"{rule}/")]
    return {name: thinned(content(folder / "results" / name)) for record in records for name in record.checksums}


def differences(ours, stored, place=""):
    if isinstance(ours, dict) and isinstance(stored, dict) and ours.keys() == stored.keys():
        return [found for key in ours for found in differences(ours[key], stored[key], f"{place} {key}")]
    if isinstance(ours, list) and isinstance(stored, list) and len(ours) == len(stored):
        return [found for pair in zip(ours, stored, strict=True) for found in differences(*pair, place)]
    tolerance = ONE_FRAME if place.endswith("accuracy") else TOLERANCE
    is_same = ours == (pytest.approx(stored, **tolerance) if isinstance(stored, float) else stored)
    return [] if is_same else [f"{place}: {ours}, and was {stored}"]


def assert_as_stored(ours, name, method):
    file = STORED / f"{name}-{method.version}.json"
    if not file.exists():
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in ours.items()]
        file.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        pytest.fail(f"{file.name} has been stored for the new version. Commit it.")
    assert not differences(ours, json.loads(file.read_text())), "The results have changed, so raise the version."


def built(folder, engine="auto"):
    config = write_study(folder)
    # Speech before the prompt, a word whose stress is open, and a prompt that is wrong.
    turns = [
        ("a", "okay-its-a-big-one", "It's a big one"),
        ("a", "a-permit", "A permit"),
        ("a", "salt-and-pepper", "Nobody would choose those words"),
    ]
    write_turns(folder / "audio/a/turns.wav", turns)
    # A wrong label in the calibration speaker, so that no accuracy is simply 100%.
    grid = folder / "audio/c/vowels.TextGrid"
    grid.write_text(grid.read_text().replace('"iy"', '"aa"', 1))
    config["continuum"]["engine"] = engine
    config["roles"]["thresholds"] = [0.2]
    write_config(folder, config)
    build(folder, *costly_targets(config))
    return folder


@pytest.fixture(scope="module", params=["auto", "blocked"])
def study(request, tmp_path_factory):
    return built(tmp_path_factory.mktemp("study"), request.param)


@pytest.mark.parametrize("rule", sorted(COSTLY_RULES))
def test_a_version_gives_the_results_that_it_always_gave(study, rule):
    assert_as_stored(sample(study, rule), rule, METHODS[rule])


@pytest.mark.slow
def test_so_does_that_of_an_encoder(tmp_path):
    pytest.importorskip("transformers")
    config = write_study(tmp_path)
    config["corpora"][0]["front_end"] = "whisper-base"
    write_config(tmp_path, config)
    build(tmp_path, "results/acoustics/lab/work/vectors")
    values = {name: own for name, own in sample(tmp_path, "compute_vectors").items() if name.endswith(".f32")}
    assert_as_stored(values, "compute_vectors-encoder", acoustics.ENCODER_VECTORS)


def altered(target, change):
    """The function at that place, with `change` applied to what it returns."""
    module, _, name = target.rpartition(".")
    original = getattr(__import__(module, fromlist=[name]), name)
    return mock.patch(target, lambda *arguments, **options: change(original(*arguments, **options)))


ALTERATIONS = {
    "align_transcripts": lambda: mock.patch.object(
        Sound, "as_recorded", lambda *given, read=Sound.as_recorded: np.roll(read(*given), 320)
    ),
    "compute_vectors": lambda: altered("artiscope.acoustics.mfcc.derivative", lambda values: 1.05 * values),
    "search_exhaustively": lambda: altered("artiscope.roles.search_cost.allowed_depth", lambda depth: depth - 1),
    "cross_validate": lambda: altered("artiscope.papers.held_out.log_likelihood", lambda values: 1.01 * values),
    "try_parameters": lambda: altered("artiscope.continuum.grid.best_cuts", lambda cuts: cuts + 0.5),
    "train_system": lambda: mock.patch("artiscope.svm.solver.TOLERANCE", 0.1),
    "apply_models": lambda: altered("artiscope.continuum.answers.score_direction", lambda sign: -sign),
    "score_system": lambda: altered("artiscope.continuum.calibration.best_cuts", lambda cuts: cuts + 0.02),
}


@pytest.mark.parametrize(
    "rule", [pytest.param(rule, marks=[] if rule == "train_system" else pytest.mark.slow) for rule in ALTERATIONS]
)
def test_a_change_to_a_method_without_a_new_version_fails(tmp_path, rule):
    with ALTERATIONS[rule]():
        built(tmp_path, "blocked")
    with pytest.raises(AssertionError, match="raise the version"):
        assert_as_stored(sample(tmp_path, rule), rule, METHODS[rule])
