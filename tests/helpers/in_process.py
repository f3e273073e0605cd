"""The real workflow, with Snakemake and all its jobs in this process, which takes a tenth of the time."""

import io
import logging
import os
import pickle
import runpy
import sys
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr
from pathlib import Path
from unittest import mock

from snakemake import api, parser
from snakemake.exceptions import WorkflowError
from snakemake.iocontainers import Snakemake
from snakemake.scheduling.greedy import SchedulerSettings
from snakemake.script import PythonScript

from artiscope.support.resources import WORKFLOW_DIR
from artiscope.workflow import run

_PARSED = {}


def build(folder, *targets, **settings):
    """Run the workflow in a folder on its config.yaml, and return what it printed.

    The first error is raised as what it was. Further arguments are Snakemake's `DAGSettings`.
    """
    errors = []
    printed = io.StringIO()
    with chdir(folder), redirect_stderr(printed), _jobs_in_this_process(errors), api.SnakemakeApi() as snakemake:
        config = api.ConfigSettings(configfiles=[Path("config.yaml")])
        workflow = snakemake.workflow(api.ResourceSettings(cores=1), config, snakefile=WORKFLOW_DIR / "Snakefile")
        try:
            with ExitStack() as at_the_end:
                dag = workflow.dag(api.DAGSettings(targets=set(map(str, targets)), **settings))
                # Outside the tests, the end of the process does this.
                at_the_end.callback(lambda: workflow._workflow.globals["RUN"].tracker._lock.release())
                greedy = api.SchedulingSettings(scheduler="greedy")
                dag.execute_workflow(scheduling_settings=greedy, scheduler_settings=SchedulerSettings())
        except WorkflowError as error:
            errors.append(error.__context__ or error)
    if errors:
        raise errors[0]
    return printed.getvalue()


@contextmanager
def _jobs_in_this_process(errors):
    def evaluate(script, edit=False):
        given = (script.input, script.output, script.params, script.wildcards, script.threads, script.resources)
        snakemake = Snakemake(*given, script.log, script.config, script.rulename, None)
        try:
            runpy.run_path(script.local_path, {"snakemake": pickle.loads(pickle.dumps(snakemake))})
        except SystemExit as stop:
            if stop.code:
                errors.append(stop.__context__ or stop)
                raise WorkflowError("The job failed.") from None
        except Exception as error:
            errors.append(error)
            raise

    logger = logging.getLogger("artiscope")
    with (
        mock.patch.object(PythonScript, "evaluate", evaluate),
        mock.patch.object(run, "warm_python", str),
        mock.patch("snakemake.workflow.parse", _parsed_once),
        # A run and its jobs change all these, which matters only if the process goes on.
        mock.patch("gc.freeze"),
        mock.patch.dict(os.environ),
        mock.patch.multiple(sys, excepthook=sys.excepthook, executable=sys.executable),
        mock.patch.multiple(logger, handlers=[], propagate=True, level=logger.level),
    ):
        yield


def _parsed_once(file, workflow, linemap, rulecount):
    path = file.get_path_or_uri(secret_free=True)
    if path not in _PARSED:
        _PARSED[path] = parser.parse(file, workflow, linemap, rulecount=rulecount)
    return _PARSED[path]
