import os

from artiscope.sources import sizing
from artiscope.support.analysis import filled
from artiscope.support.resources import IS_CHECKOUT, PACKAGE_DIR
from artiscope.workflow import records

STUDY = RUN.read_config(config)
CONFIG = STUDY.config
FIGURES = CONFIG.figures.model_dump()
FIGURE_FILES = [".".join(("{name}", CONFIG.figures.formats[0]))]
ENVIRONMENT = "../envs/artiscope.yaml"

if IS_CHECKOUT:
    # Jobs in a conda environment see installed packages, but not an editable checkout.
    paths = [str(PACKAGE_DIR.parent), os.environ.get("PYTHONPATH")]
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, paths)))


wildcard_constraints:
    section="speakers|corpora",
    name="[^/]+",
    speaker="[^/]+",
    corpus="[^/]+",
    aligned="[^/]+",
    source="[^/]+",


def at(pattern, **keys):
    """One result, by its pattern in an analysis.py. The keys that are not given are wildcards."""
    return (STUDY.results / filled(pattern, **keys)).as_posix()


def log_of(job):
    """Like a result's, its path has forward slashes on every system, since Snakemake reads it as text."""
    return at(f"{records.LOGS}/{job}")


def every(*patterns, **keys):
    """An input function: those results for every value that the config gives the keys that are still open."""
    return lambda w: [path for pattern in patterns for path in STUDY.paths(pattern, **dict(w.items()), **keys)]


def if_built(*patterns):
    """The same, for results that the config may leave out: they are inputs only where it asks for them."""
    return lambda w: [path for pattern in patterns for path in STUDY.wanted(pattern, **dict(w.items()))]


def constant(value):
    """A parameter that Snakemake must not search for wildcards."""
    return lambda wildcards: value


def memory(copies):
    """Memory for a job that holds so many copies of its input."""
    return lambda wildcards, input: sizing.memory_for(input, copies)


def minutes(seconds_per_mb):
    """Run time for a job that takes so long over each MB of its input."""
    return lambda wildcards, input: sizing.minutes_for(input, seconds_per_mb)
