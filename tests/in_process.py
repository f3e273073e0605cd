"""The real workflow, with Snakemake and all its jobs in this process. That spares each test the start of two Pythons."""

import io
import logging
import os
import pickle
import runpy
import sys
from contextlib import ExitStack, chdir, redirect_stderr
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from snakemake import api
from snakemake.exceptions import WorkflowError
from snakemake.iocontainers import Snakemake
from snakemake.scheduling.greedy import SchedulerSettings as GreedySettings
from snakemake.script import PythonScript

from artiscope.support.resources import WORKFLOW_DIR
from artiscope.workflow import run


class Built(NamedTuple):
    printed: str
    ran: set[str]  # the jobs that were started, as rule/wildcards


def build(folder, *targets, config=None, stand_in=None, **settings):
    """Run the workflow in a folder, on its config.yaml unless a config is given.

    A user's mistake is raised as the `ArtiscopeError` that it was. Further arguments are Snakemake's `DAGSettings`.
    """
    ran, errors, printed = set(), [], io.StringIO()

    def evaluate(script, edit=False):
        given = (script.input, script.output, script.params, script.wildcards, script.threads, script.resources)
        snakemake = Snakemake(*given, script.log, script.config, script.rulename, None)
        ran.add(snakemake.log[0].rpartition("logs/")[2].removesuffix(".log"))
        try:
            runpy.run_path(script.local_path, {"snakemake": pickle.loads(pickle.dumps(snakemake))})
        except SystemExit as stop:
            if stop.code:
                errors.append(stop.__context__ or stop)
                raise WorkflowError("The job failed.") from None
        except Exception as error:
            errors.append(error)
            raise

    with ExitStack() as stack:
        stack.enter_context(chdir(folder))
        stack.enter_context(redirect_stderr(printed))
        stack.enter_context(mock.patch.object(PythonScript, "evaluate", evaluate))
        stack.enter_context(mock.patch.object(run, "warm_python", str))
        stack.enter_context(mock.patch.dict(os.environ))
        stack.enter_context(mock.patch.multiple(sys, excepthook=sys.excepthook, executable=sys.executable))
        logger = logging.getLogger("artiscope")
        stack.enter_context(mock.patch.multiple(logger, handlers=[], propagate=True, level=logger.level))
        stack.enter_context(mock.patch("gc.freeze"))
        snakemake = stack.enter_context(api.SnakemakeApi(api.OutputSettings()))
        given = {"config": config} if config else {"configfiles": [Path("config.yaml")]}
        workflow = snakemake.workflow(
            api.ResourceSettings(cores=1), api.ConfigSettings(**given), snakefile=WORKFLOW_DIR / "Snakefile"
        )
        try:
            dag = workflow.dag(api.DAGSettings(targets=set(map(str, targets)), **settings))
            stack.callback(lambda: workflow._workflow.globals["RUN"].tracker._lock.release())
            dag.execute_workflow(scheduling_settings=api.SchedulingSettings(scheduler="greedy"), scheduler_settings=GreedySettings())
        except WorkflowError:
            if errors:
                raise errors[0] from None
            raise
    return Built(printed.getvalue(), ran)
