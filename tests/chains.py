"""The library's steps joined up as the rules join them, and the workflow itself."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import yaml

from artiscope.cli import run_command
from artiscope.continuum.extraction import extract_audio_frames
from artiscope.ema.extraction import extract_frames
from artiscope.ema.labels import collect_labels
from artiscope.ema.midpoints import sample_midpoints
from artiscope.ema.quality import check_quality
from artiscope.labelling.ledger import Ledger
from artiscope.roles.comparisons import critical_lists
from artiscope.roles.estimation import estimate
from artiscope.roles.greedy import greedy_orders
from artiscope.roles.role_table import role_table
from artiscope.roles.shifts import shift_table
from artiscope.study.loading import load_config


def run_speaker(folder, **settings):
    config = load_config({"speakers": [{"name": "lab", "source": str(folder), **settings}]})
    speaker, ledger = config.speakers[0], Ledger("lab")
    labels = collect_labels(folder, speaker, ledger, speaker.bite_plane and speaker.bite_plane.recording)
    frames = extract_frames(folder, labels.recordings, labels.tokens, speaker, config.ema, ledger)
    findings = check_quality(frames, labels.tokens, set(labels.recordings.utterance[labels.recordings.keep]), ledger)
    method = config.roles.model_copy(update={"grand": speaker.grand or "tokens"})
    midpoints = sample_midpoints(
        frames, labels.tokens, findings, list(labels.phones.phone), speaker, method.grand, ledger
    )

    def roles(dimension=1, threshold=1.7):
        statistics = estimate(midpoints.samples, dimension, method)
        return role_table(
            statistics, greedy_orders(statistics.searched(), threshold), threshold, shift_table(statistics)
        )

    return SimpleNamespace(
        **vars(midpoints),
        ledger=ledger,
        phones=labels.phones,
        frames=frames,
        findings=findings,
        roles=roles,
        critical=lambda dimension=1: critical_lists(roles(dimension)).to_dict(),
    )


def run_corpus(folder, **settings):
    config = load_config({"corpora": [{"name": "lab", "source": str(folder), "preset": "arpabet", **settings}]})
    ledger = Ledger("lab")
    return extract_audio_frames(folder, config.corpora[0], ledger), ledger


def write_config(folder, config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config, allow_unicode=True), encoding="utf-8")


def snakemake(folder, *arguments, succeeds=True):
    """Run the workflow in a folder and return what it printed."""
    done = subprocess.run(
        run_command(["--cores", "2", "--scheduler", "greedy", *map(str, arguments)]),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1200,
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-5000:]
    return done.stdout


def planned(folder, *arguments):
    """The jobs that a run would start, as log names: rule/wildcards."""
    output = snakemake(folder, *arguments, "--dry-run")
    return set(re.findall(r"^\s+log: .*?logs/(.*)\.log$", output, re.MULTILINE))


def tables(results):
    return {path.relative_to(results): path.read_bytes() for path in Path(results).rglob("*.tsv")}
