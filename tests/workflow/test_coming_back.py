"""What comes back from outdated/ is what a clean run would make, and what need not be made again is not."""

import ast
import re
import shutil
from collections import defaultdict
from unittest import mock

import numpy as np
import pytest
import soundfile
from in_process import build
from running import copy_of_the_workflow, snakemake, write_config
from small_study import COSTLY_RULES, computed_rules, costly_records, costly_targets, write_study
from writers import csv_text, speech, write_turns

from artiscope.acoustics import choice
from artiscope.continuum import analysis as continuum
from artiscope.sources import addresses
from artiscope.support import shelves
from artiscope.support.analysis import is_source
from artiscope.tables import read_table
from artiscope.workflow import jobs, recipes, tidying

SEARCHES = {"search_exhaustively", "cross_validate"}
FITS = {"try_parameters", "train_system", "apply_models", "score_system"}
VECTORS_ON = {"compute_vectors", *FITS}
ALIGNER_ON = {"align_transcripts", *FITS}


def replacing(name, old, new):
    def change(folder, config):
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1))

    return change


def setting(section=None, **values):
    def change(folder, config):
        own = config[section] if section else config
        (own[0] if isinstance(own, list) else own).update(values)

    return change


def reversing(name):
    return lambda folder, config: soundfile.write(folder / name, soundfile.read(folder / name)[0][::-1], 16000)


def delaying_the_prompted_recording(folder, config):
    samples = speech("say-heed-again")
    soundfile.write(folder / "audio/a/heed.wav", np.r_[samples[:800], samples], 16000)


# Each with the costly rules that must compute after it. All others must not.
CHANGES = {
    "a track": (replacing("tracks/take3.csv", "UL_x,UL_y,LL_x", "LL_x,UL_y,UL_x"), SEARCHES),
    "which phones were said": (setting("speakers", phone_map={"o": "a"}), SEARCHES),
    "the phone table": (replacing("phones.csv", "p,LLy", "p,ULy"), {"cross_validate"}),
    "the pruning": (setting("roles", significance=1, min_correlation=0), SEARCHES),
    "the depth": (setting("roles", max_level=0), SEARCHES),
    "the folds": (setting("roles", folds=3), {"cross_validate"}),
    "the threshold": (setting("roles", thresholds=[0.9]), {"cross_validate"}),
    "the dimension": (setting("roles", dimensions=[2]), SEARCHES),
    "the shares": (setting("roles", search_jobs=2), {"search_exhaustively"}),
    "the seed": (setting(seed=1), {"cross_validate"}),
    "the speaker's name": (setting("speakers", name="ben"), set()),
    "the corpus's name": (setting("corpora", name="other"), set()),
    "a labelled recording": (reversing("audio/b/vowels.wav"), VECTORS_ON),
    "a prompted recording": (delaying_the_prompted_recording, ALIGNER_ON | VECTORS_ON),
    "a recording that is not used": (reversing("audio/b/unlabelled.wav"), set()),
    "a label": (replacing("audio/b/vowels.TextGrid", '"eh"', '"aa"'), FITS),
    "a label's time": (replacing("audio/d/vowels.TextGrid", "xmin = 0.1\n", "xmin = 0.15\n"), FITS),
    "a prompt": (replacing("audio/a/heed.txt", "heed", "hid"), ALIGNER_ON),
    "a pronunciation": (replacing("words.dict", "EH1", "IY1"), ALIGNER_ON),
    "the channel": (setting("corpora", audio_channel=1), {"align_transcripts", "compute_vectors"}),
    "the feature table": (replacing("features.csv", "ey,mid", "ey,high"), FITS),
    "the split": (setting("corpora", test_speakers=["c"], calibration_speakers=["d"]), FITS),
    "the number of frames": (setting("continuum", max_training_frames=150), FITS),
    "the codes": (setting("continuum", features={"high-low": {"codes": [0, 1, 5]}}), FITS),
    "a parameter": (setting("continuum", features={"high-low": {"regr": {"gamma": 0.2}}}), FITS),
    "the grid": (setting("continuum", grid={"c": [0.1]}), FITS),
    "the engine": (setting("continuum", engine="blocked"), FITS),
    "the memory": (setting("continuum", memory_mb=900), set()),
}
# These are no edits of the study, but of the code or of what is installed.
PATCHES = {
    "the front end": (lambda: mock.patch.dict(choice.MFCC_SETTINGS, context_frames=2), VECTORS_ON),
    "a version": (
        lambda: mock.patch.object(continuum, "TRAINING", continuum.TRAINING._replace(version=-1)),
        {"train_system"},
    ),
    "the job's libraries": (lambda: mock.patch.object(jobs, "version_of", lambda library: "other"), COSTLY_RULES),
    "being synthetic": (
        lambda: mock.patch.multiple(addresses, is_demo=lambda source: True, is_local=lambda source: True),
        {"score_system"},
    ),
}
QUICK = ("a label", "the speaker's name")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    build(folder, *costly_targets(write_study(folder)))
    return folder


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "study")


def upgraded():
    """As after any edit of the code, so that every costly job is set aside and must be looked for."""
    return mock.patch.multiple(recipes, code_digest=lambda: "another")


@pytest.fixture(scope="module")
def records_after(finished, tmp_path_factory):
    """For a change: the costly jobs' records in a study that had been finished before it, and in a clean one."""
    known = {}

    def build_both(name):
        old, clean = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("clean")
        shutil.copytree(finished, old, dirs_exist_ok=True)
        for folder in (old, clean):
            config = write_study(folder)
            if name in CHANGES:
                CHANGES[name][0](folder, config)
            write_config(folder, config)
            with upgraded(), PATCHES[name][0]() if name in PATCHES else upgraded():
                build(folder, *costly_targets(config))
        return old, clean

    return lambda name: known.get(name) or known.setdefault(name, build_both(name))


def written(folder):
    records = costly_records(folder).values()
    return {name: (folder / "results" / name).read_bytes() for record in records for name in record.checksums}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in CHANGES | PATCHES]
)
def test_after_a_change_the_results_are_a_clean_runs(records_after, name):
    old, clean = records_after(name)
    assert computed_rules(clean) == COSTLY_RULES
    assert written(old) == written(clean)
    assert [record.steps for record in costly_records(old).values()] == [
        record.steps for record in costly_records(clean).values()
    ]
    assert computed_rules(old) == (CHANGES | PATCHES)[name][1]


def things_read(folder):
    """By rule: each input, setting and file of its jobs, with the values that it has among them."""
    things = defaultdict(set)
    for job, record in costly_records(folder).items():
        rule = job.partition("/")[0]
        inputs = [checksum for name, checksum in record.read.items() if not is_source(name)]
        for thing, value in [*enumerate(inputs), *record.settings.items(), *record.files.items()]:
            things[rule, thing].add(str(value))
    return things


@pytest.mark.slow
def test_those_changes_reach_each_thing_that_a_costly_job_reads(finished, records_after):
    before = things_read(finished)
    afters = [things_read(records_after(name)[1]) for name in CHANGES | PATCHES]
    assert {rule for rule, _ in before} == COSTLY_RULES
    # Without training, most costly rules have no job. The next test has that change.
    assert [thing for thing in before if all(after[thing] == before[thing] for after in afters)] == [
        ("compute_vectors", "train")
    ]


@pytest.mark.slow
def test_vectors_that_were_for_training_do_not_come_back_without_it(study):
    config = write_study(study)
    config["corpora"] = [
        {"name": "lab", "source": "audio", "train": False, "align": "english", "pronunciations": "words.dict"}
    ]
    write_config(study, config)
    with upgraded():
        build(study, "results/acoustics/lab/work/vectors")
    assert not costly_records(study)["compute_vectors/lab"].has_come_back


class Rewording(ast.NodeTransformer):
    count = 0

    def visit_Constant(self, node):
        if isinstance(node.value, str):
            node.value, count = re.subn(r"(?<= )(the|no|is|has|unknown)(?= )", lambda word: word[0].upper(), node.value)
            self.count += count
        return node


def test_after_messages_are_reworded_everywhere_nothing_costly_is_repeated(study, tmp_path):
    workflow = copy_of_the_workflow(tmp_path / "workflow")
    rewording = Rewording()
    for file in workflow.rglob("*.py"):
        file.write_text(ast.unparse(rewording.visit(ast.parse(file.read_text()))))
    assert rewording.count > 2000
    before = written(study)
    snakemake(study, *costly_targets(write_study(study)), workflow=workflow)
    assert " THE " in (study / "results/corpus/corpora/lab/utterances.tsv").read_text()
    assert not computed_rules(study)
    assert written(study) == before
    assert not (study / "results/outdated").exists()


def test_an_edited_label_leaves_no_copy_of_the_vectors(records_after):
    old, _ = records_after("a label")
    assert len(list(old.glob("results/**/values.f32"))) == 1


def test_a_speaker_who_is_renamed_to_another_tier_gets_that_tiers_prompts(tmp_path):
    write_turns(
        tmp_path / "takes/block.wav",
        [("anna", "say-heed-again", "Say heed again"), ("ben", "salt-and-pepper", "Salt and pepper")],
    )
    (tmp_path / "takes/block.csv").write_text(csv_text(np.arange(9) / 100, np.zeros((9, 2, 2)), ["UL", "LL"]))
    for name, phones, first in [("anna", None, "S EY1"), ("ben", None, "S AO1"), ("ben", "mocha", "s oo")]:
        write_config(tmp_path, {"speakers": [{"name": name, "source": "takes", "align": "english", "phones": phones}]})
        build(tmp_path, f"results/corpus/alignments/{name}.tsv")
        labels = re.findall('text = "(.+)"', (tmp_path / f"results/labels/{name}/block.TextGrid").read_text())
        assert first in " ".join(labels)
    assert list(read_table(tmp_path / "results/corpus/alignments/ben.tsv").prompt) == ["Salt and pepper"]


KILL_ON_THE_WAY_BACK = """
import os, shutil

def move(path, target, move=shutil.move):
    if "outdated" in str(path) and str(target).endswith("extr.npz"):
        os.killpg(0, 9)
    move(path, target)

shutil.move = move
"""


class Killed(BaseException):
    pass


def dying_at(suffix):
    def move(path, target):
        if path.name.endswith(suffix):
            raise Killed
        shelves.move(path, target)

    return move


@pytest.mark.parametrize("is_undone", [False, True], ids=["goes on", "undone"])
def test_a_kill_while_results_are_set_aside_costs_no_fit(study, is_undone):
    before = written(study)
    targets = costly_targets(write_study(study))
    with upgraded(), mock.patch.object(tidying, "move", dying_at("extr.npz")), pytest.raises(Killed):
        build(study, *targets)
    assert len(list(study.glob("results/outdated/*/continuum/lab/high-low/extr.model"))) == 1
    assert (study / "results/continuum/lab/high-low/extr.npz").exists()

    with mock.patch.dict({}) if is_undone else upgraded():
        build(study, *targets)
    assert not computed_rules(study)
    assert written(study) == before
    assert not (study / "results/outdated").exists()


@pytest.mark.slow
def test_a_kill_while_results_come_back_costs_no_fit(study, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(KILL_ON_THE_WAY_BACK)
    before = written(study)
    targets = costly_targets(write_study(study))
    snakemake(study, "--delete-all-output")
    snakemake(study, *targets, "--cores=1", startup=tmp_path, succeeds=False)
    assert (study / "results/continuum/lab/high-low/extr.model").exists()
    assert len(list(study.glob("results/outdated/*/continuum/lab/high-low/extr.npz"))) == 1

    build(study, *targets)
    assert not computed_rules(study)
    assert written(study) == before
