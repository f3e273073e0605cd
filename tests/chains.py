"""The library's steps joined up as the rules join them, and the workflow itself."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import yaml
from snakemake.api import ConfigSettings, ResourceSettings, SnakemakeApi

from artiscope.acoustics.extraction import extract_vectors
from artiscope.acoustics.mfcc import MFCC_SETTINGS
from artiscope.alignment.stage import align_recordings
from artiscope.checks.audio import check_audio
from artiscope.continuum.feature_table import FeatureTable
from artiscope.continuum.labelling import label_frames
from artiscope.corpus.aligned import Aligned
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.selection import select_audio, select_tracks
from artiscope.corpus.spelling import Spelling
from artiscope.corpus.stage import index_audio, index_tracks
from artiscope.corpus.tables import CorpusTables
from artiscope.ema.extraction import extract_frames
from artiscope.ema.midpoints import phone_inventory, sample_midpoints
from artiscope.ema.quality import check_quality
from artiscope.roles.estimation import estimate
from artiscope.roles.lists import critical_lists
from artiscope.roles.model import greedy_orders
from artiscope.roles.role_table import role_table
from artiscope.roles.shifts import shift_table
from artiscope.studies.tokens.table import tabulate_tokens
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.tables import read_table, write_table
from artiscope.workflow.loading import load_config


def stored(corpus):
    """The corpus stage's tables, as they come back from their files."""
    with tempfile.TemporaryDirectory() as folder:
        for name, table in vars(corpus).items():
            write_table(Path(folder, name), table)
        return CorpusTables(**{name: read_table(Path(folder, name)) for name in vars(corpus)})


def run_speaker(folder, **settings):
    config = load_config({"speakers": [{"name": "lab", "source": str(folder), **settings}]})
    speaker, ledger = config.speakers[0], Ledger("lab")
    with tempfile.TemporaryDirectory() as scratch:
        aligned = None
        if speaker.align:
            selection = select_tracks(folder, speaker, None, Ledger("lab"))
            table = align_recordings(selection, speaker, speaker, Path(scratch, "labels"))
            aligned = Aligned(Path(scratch, "labels"), table)
        labels = stored(
            index_tracks(folder, speaker, ledger, speaker.bite_plane and speaker.bite_plane.recording, aligned)
        )
    frames = extract_frames(folder, labels.utterances, speaker, config.ema, ledger)
    return analyse(frames, labels, config, ledger)


def analyse(frames, labels, config, ledger):
    speaker = config.speakers[0]
    quality = check_quality(frames, labels.utterances, labels.tokens, labels.phones, speaker, ledger)
    findings = quality.findings
    method = config.roles.model_copy(update={"grand": speaker.grand or config.roles.grand})
    midpoints = sample_midpoints(
        frames, quality.placement, labels.tokens, findings, list(labels.phones.phone), speaker, method.grand, ledger
    )

    def roles(dimension=1, threshold=1.7):
        statistics = estimate(midpoints.samples, dimension, method)
        return role_table(
            statistics, greedy_orders(statistics.searched(), threshold), threshold, shift_table(statistics)
        )

    def tabulated():
        tables = (labels.tokens, labels.utterances, midpoints.signals, quality.placement.ranks, midpoints.all_samples)
        return tabulate_tokens("lab", *tables, speaker, is_labelled_throughout=midpoints.is_labelled_throughout)

    return SimpleNamespace(
        **vars(midpoints),
        tabulated=tabulated,
        inventory=lambda: phone_inventory(labels.phones, midpoints),
        method=method,
        speaker=speaker,
        ledger=ledger,
        phones=labels.phones,
        corpus=labels,
        frames=frames,
        findings=findings,
        verdicts={verdict.check: verdict for verdict in quality.verdicts},
        roles=roles,
        critical=lambda dimension=1: critical_lists(roles(dimension)).to_dict(),
    )


def index_corpus(folder, entry, ledger, labels):
    aligned = None
    if entry.align:
        aligned = Aligned(labels, align_recordings(select_audio(folder, entry, Ledger("lab")), entry, entry, labels))
    return stored(index_audio(folder, entry, ledger, aligned))


def run_corpus(folder, **settings):
    config = load_config({"corpora": [{"name": "lab", "source": str(folder), "preset": "arpabet", **settings}]})
    ledger = Ledger("lab")
    entry = config.corpora[0]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = index_corpus(folder, entry, ledger, Path(scratch, "labels"))
        stored_in = Path(scratch, "vectors")
        vectors = extract_vectors(folder, corpus.utterances, MFCC_SETTINGS, entry.audio_channel, ledger, stored_in)
    _, findings = check_audio(vectors, corpus.utterances, corpus.tokens, entry, ledger)
    table = FeatureTable.read(entry.feature_table)
    return label_frames(vectors, corpus.utterances, corpus.tokens, findings, table, Spelling(entry), ledger), ledger


def write_config(folder, config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config, allow_unicode=True), encoding="utf-8")


def command(*arguments, workflow=WORKFLOW_DIR):
    options = ["--snakefile", workflow / "Snakefile", "--cores", "2", "--scheduler=greedy"]
    return [sys.executable, "-m", "snakemake", *map(str, [*options, *arguments])]


def snakemake(folder, *arguments, succeeds=True, workflow=WORKFLOW_DIR):
    """Run the workflow in a folder and return what it printed."""
    done = subprocess.run(
        command(*arguments, workflow=workflow),
        env=os.environ | {"PYTHONPATH": str(workflow / "src")},
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1200,
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-5000:]
    return done.stdout


def planned(folder, *arguments, **options):
    """The jobs that a run would start, as log names: rule/wildcards."""
    output = snakemake(folder, *arguments, "--dry-run", **options)
    return set(re.findall(r"^\s+log: .*?logs/(.*)\.log$", output, re.MULTILINE))


def tables(results):
    return {path.relative_to(results): path.read_bytes() for path in Path(results).rglob("*.tsv")}


def out_of_date(folder, config="config.yaml"):
    """The jobs whose records or results do not match the config. It reads the rules, but plans and runs nothing."""
    with chdir(folder), SnakemakeApi() as api:
        settings = ConfigSettings(configfiles=[Path(config)])
        read = api.workflow(ResourceSettings(cores=1), settings, snakefile=WORKFLOW_DIR / "Snakefile")
        return set(read._workflow.globals["RUN"].tracker.out_of_date)


def rules_of(jobs):
    return {job.split("/")[0] for job in jobs}


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def copy_of_the_workflow(folder):
    for name in ("src", "rules", "scripts", "profiles", "envs", "data"):
        shutil.copytree(WORKFLOW_DIR / name, folder / name, ignore=shutil.ignore_patterns("downloads"))
    shutil.copy(WORKFLOW_DIR / "Snakefile", folder)
    return folder
