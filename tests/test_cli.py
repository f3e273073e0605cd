import os
import re
import subprocess
import sys

import pytest
import yaml
from snakemake.cli import parse_args
from snakemake.utils import available_cpu_count

from artiscope import __version__
from artiscope.cli import main, run_command
from artiscope.workflow.loading import load_config


@pytest.mark.parametrize(
    ("arguments", "shown"), [(["--version"], __version__), (["--help"], "predict"), (["run", "--help"], "Snakemake")]
)
def test_help_and_version(capsys, arguments, shown):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 0
    assert shown in capsys.readouterr().out


def test_init_brings_the_files_that_the_config_names(tmp_path):
    main(["init", "--papers", str(tmp_path)])
    [corrections] = re.findall(r"corrections: (\S+)", (tmp_path / "config.yaml").read_text())
    assert (tmp_path / corrections).read_text().count("\tdrop\t") == 10


def test_init_never_overwrites(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(SystemExit, match="exists already"):
        main(["init", "--papers", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cores", "jobs"),
    [
        ([], available_cpu_count(), None),
        (["--cores", "3"], 3, None),
        (["-j", "1"], None, 1),
        (["-kj1"], None, 1),
        (["--profile", "cluster"], 16, 50),
        (["--profile=cluster", "-j", "1"], 16, 1),
        (["--profile", "patient"], available_cpu_count(), None),
    ],
)
def test_all_cores_are_used_only_if_nothing_says_otherwise(tmp_path, monkeypatch, arguments, cores, jobs):
    monkeypatch.chdir(tmp_path)
    for name, settings in (("cluster", "cores: 16\njobs: 50"), ("patient", "latency-wait: 9")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.yaml").write_text(settings)
    _, options = parse_args(run_command(arguments)[3:])
    assert (options.cores, options.jobs) == (cores, jobs)


@pytest.mark.slow
def test_a_fit_and_a_run_need_no_writable_home(tmp_path):
    (tmp_path / "file").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "file/home"))
    environment = os.environ | nowhere | {"NUMBA_CACHE_DIR": ""}
    fit = (
        "from artiscope.svm import loops, train;"
        "print(train([[0], [1]], [0, 1], gamma=1, c=1, engine='blocked').predict([[1]]), loops.gather.stats.cache_path)"
    )
    done = subprocess.run([sys.executable, "-c", fit], env=environment, capture_output=True, text=True)
    assert done.stdout == "[1] None\n", done.stderr

    main(["init", str(tmp_path)])
    run = [sys.executable, "-c", "from artiscope.cli import main; main(['run', '--dry-run'])"]
    done = subprocess.run(run, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_init_writes_a_study_of_the_timit_sample(tmp_path):
    main(["init", "--timit", str(tmp_path)])
    [corpus] = load_config(yaml.safe_load((tmp_path / "config.yaml").read_text())).corpora
    assert (corpus.source.endswith("/timit.zip"), corpus.files.exclude) == (True, ["sa1", "sa2"])
