import shlex
import sys
from pathlib import Path

from artiscope.config import SamplingSettings, SearchLimits, SplitSettings, TrackSettings
from artiscope.errors import ArtiscopeError
from artiscope.resources import IS_CHECKOUT, PACKAGE_DIR
from artiscope.sources.addresses import is_demo
from artiscope.study import sizing
from artiscope.study.digests import code_digest, file_digest
from artiscope.study.interpreter import shell_safe_python
from artiscope.study.jobs import begin_run, failure_messages
from artiscope.study.loading import load_config
from artiscope.study.plan import SYSTEMS, Study

try:
    STUDY = Study(load_config(config, list(dict.fromkeys(map(str, workflow.configfiles)))))
except ArtiscopeError as error:
    raise WorkflowError(str(error)) from None

CONFIG = STUDY.config
RESULTS = STUDY.results
LOGS = RESULTS / "logs"
FIGURES = RESULTS / "figures"
EMA = RESULTS / "ema/{speaker}"
ROLES = RESULTS / "roles/{speaker}/{dimension}d"
CORPUS = RESULTS / "continuum/{corpus}"
FEATURE = CORPUS / "{feature}"
ENVIRONMENT = "../envs/artiscope.yaml"

# Snakemake puts this path into commands without quotes, which fails in a folder with a space in its name.
sys.executable = shell_safe_python(Path(".snakemake"))

if IS_CHECKOUT:
    # Jobs in a conda environment see installed packages, but not an editable checkout.
    shell.prefix(f"set -euo pipefail; export PYTHONPATH={shlex.quote(str(PACKAGE_DIR.parent))}; ")


wildcard_constraints:
    speaker="[^/]+",
    corpus="[^/]+",
    feature="[^/]+",
    source="[^/]+",
    point="[^/]+",
    dimension="[123]",
    threshold=r"[0-9][0-9.e+-]*",
    method="dfs|es",
    system="|".join(SYSTEMS),


locks = []


def begin():
    try:
        locks.append(begin_run(RESULTS))
    except ArtiscopeError as error:
        raise WorkflowError(str(error)) from None


def show_failures():
    for message in failure_messages(RESULTS) if locks else []:
        print(f"\n{message}\n", file=sys.stderr)


def constant(value):
    """A parameter that Snakemake must not search for wildcards."""
    return lambda wildcards: value


def memory(copies):
    """Memory for a job that holds so many copies of its input."""
    return lambda wildcards, input: sizing.memory_for(input, copies)


def minutes(seconds_per_mb):
    return lambda wildcards, input: sizing.minutes_for(input, seconds_per_mb)


def search_needs(wildcards, input, searches):
    return sizing.search_needs(input.greedy, int(wildcards.dimension), CONFIG.roles, searches)


def training_needs(wildcards, input):
    return sizing.training_needs(input.counts, wildcards.feature, wildcards.system, CONFIG.continuum)


def scoring_needs(input):
    return sizing.scoring_needs(input.model, input.frames, CONFIG.continuum)


def for_speakers(*patterns):
    return expand(
        patterns,
        speaker=list(STUDY.speakers),
        dimension=CONFIG.roles.dimensions,
        threshold=CONFIG.roles.thresholds,
    )


def for_corpora(*patterns):
    return expand(patterns, corpus=list(STUDY.corpora))


def for_systems(pattern, systems=SYSTEMS):
    """An input function: the pattern for each of a corpus's features and systems."""
    return lambda wildcards: expand(
        pattern, corpus=wildcards.corpus, feature=STUDY.features[wildcards.corpus], system=systems
    )


def grid_trials(wildcards):
    points = list(STUDY.grid(wildcards.feature, wildcards.system))
    return expand(rules.try_parameters.output.trial, point=points, **wildcards)


def result_tables():
    per_speaker = [
        *rules.check_quality.output,
        *rules.sample_midpoints.output,
        *rules.estimate_statistics.output,
        *rules.sweep_thresholds.output,
        *rules.compare_searches.output,
        *rules.resample_stability.output,
        *rules.cross_validate.output,
        *expand(rules.assign_roles.output, method=["dfs", "es"], allow_missing=True),
    ]
    per_corpus = [*rules.split_frames.output, *rules.measure_geometry.output, *rules.evaluate_systems.output]
    grids = [
        expand(rules.tabulate_grid.output, corpus=corpus, feature=feature, system=system)
        for corpus, features in STUDY.features.items()
        for feature in features
        for system in SYSTEMS
        if STUDY.grid(feature, system)
    ]
    summaries = [*rules.compare_speakers.output, *rules.compare_publications.output]
    return sorted({*for_speakers(*per_speaker), *for_corpora(*per_corpus), *sum(grids, []), *summaries})


def figure_folders():
    per_speaker = [*rules.plot_speaker.output, *rules.plot_searches.output, *rules.plot_roles.output]
    agreement = rules.plot_agreement.output if len(STUDY.speakers) > 1 else []
    return sorted({*for_speakers(*per_speaker), *for_corpora(*rules.plot_continuum.output), *agreement})
