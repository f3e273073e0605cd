"""The workflow as users start it, in a process of its own."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import yaml
from snakemake.api import ConfigSettings, ResourceSettings, SnakemakeApi

from artiscope.support.resources import WORKFLOW_DIR


def write_config(folder, config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config, allow_unicode=True, sort_keys=False), encoding="utf-8")


def command(*arguments, workflow=WORKFLOW_DIR):
    options = ["--snakefile", workflow / "Snakefile", "--cores", "2"]
    return [sys.executable, "-m", "snakemake", *map(str, [*options, *arguments])]


def environment(workflow=WORKFLOW_DIR, startup=None):
    """`startup` is a folder whose sitecustomize.py makes each Python of the run behave as on another computer."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, [startup, workflow / "src"])))}


def snakemake(folder, *arguments, succeeds=True, workflow=WORKFLOW_DIR, startup=None):
    """Run the workflow in a folder and return what it printed."""
    done = subprocess.run(
        command(*arguments, workflow=workflow),
        env=environment(workflow, startup),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=1200,
        start_new_session=True,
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


def memory_of_jobs(results):
    """For each job that asks for memory: the MB that its log says it used, and those it asked for."""
    found = {
        log: re.search(r"used (\d+) MB, and asked for (\d+) MB", log.read_text())
        for log in results.glob("logs/**/*.log")
    }
    return {
        log.relative_to(results / "logs").as_posix(): (int(own[1]), int(own[2])) for log, own in found.items() if own
    }
