import os
import shlex
import sys
from pathlib import Path

from artiscope import __version__, layout
from artiscope.config import (
    AttributeSettings,
    AudioCheckSettings,
    ClockSettings,
    SamplingSettings,
    SearchLimits,
    SpellingSettings,
    SplitSettings,
    TrackCheckSettings,
)
from artiscope.continuum.systems import SYSTEMS
from artiscope.errors import ArtiscopeError
from artiscope.pipeline import records, sizing
from artiscope.pipeline.failures import disk_problem
from artiscope.pipeline.interpreter import shell_safe_python
from artiscope.pipeline.loading import load_config
from artiscope.pipeline.plan import Study, is_local, url_variable, user_files
from artiscope.pipeline.terminal import Terminal
from artiscope.resources import IS_CHECKOUT, PACKAGE_DIR, REPORT_FILES, TRIGRAPH_TABLE, shipped
from artiscope.roles.lists import SEARCHES
from artiscope.sources.addresses import is_demo, is_url, without_secrets

TERMINAL = Terminal(logger, workflow)


def explained(action, *arguments):
    """A user's mistake ends the run with its message alone."""
    try:
        return action(*arguments)
    except (ArtiscopeError, OSError) as error:
        TERMINAL.mistake = disk_problem(error) if isinstance(error, OSError) else str(error)
        raise WorkflowError(TERMINAL.mistake) from None


STUDY = explained(Study, explained(load_config, config, list(dict.fromkeys(map(str, workflow.configfiles)))))

# A URL may hold a password, and Snakemake would copy the config into every job's script and into its own report.
config.clear()
workflow.configfiles.clear()
os.environ.update(STUDY.secret_environment())

CONFIG = STUDY.config
RESULTS = TERMINAL.results = STUDY.results
LOGS = RESULTS / records.LOGS
FIGURES = CONFIG.figures.model_dump()
FIGURE_FILES = [".".join(("{name}", CONFIG.figures.formats[0]))]
ENVIRONMENT = "../envs/artiscope.yaml"

# Snakemake puts this path into commands without quotes, which fails in a folder with a space in its name.
sys.executable = shell_safe_python(Path(".snakemake"))

if IS_CHECKOUT:
    # Jobs in a conda environment see installed packages, but not an editable checkout.
    shell.prefix(f"set -euo pipefail; export PYTHONPATH={shlex.quote(str(PACKAGE_DIR.parent))}; ")


wildcard_constraints:
    section="speakers|corpora",
    name="[^/]+",
    speaker="[^/]+",
    aligned="[^/]+",
    scored="[^/]+",
    comparison="[^/]+",
    corpus="[^/]+",
    feature="[^/]+",
    source="[^/]+",
    point="[^/]+",
    dimension="[123]",
    threshold=r"[0-9][0-9.e+-]*",
    method="|".join(SEARCHES),
    system="|".join(SYSTEMS),


def at(pattern, **keys):
    """One result, by its pattern in layout.py. The keys that are not given are wildcards."""
    return RESULTS / layout.filled(pattern, **keys)


def every(*patterns, **keys):
    """An input function: those results for every value that the config gives the keys that are still open."""
    return lambda w: [path for pattern in patterns for path in STUDY.paths(pattern, **dict(w.items()), **keys)]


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
    return sizing.scoring_needs(input.model, input.vectors, CONFIG.continuum)


def encoding_needs(corpus):
    return sizing.encoding_needs(CONFIG.continuum, STUDY.corpora[corpus].front_end)


def fetched(wildcards):
    return STUDY.sources[wildcards.source].source


def report_category(wildcards):
    """Snakemake asks for this when it makes its own report, which must not show old figures under new settings."""
    explained(TRACKER.require_all_current)
    return "Report"
