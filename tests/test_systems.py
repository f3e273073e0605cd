"""What macOS and Windows do differently, on files made as they make them, and with mocks."""

import os
import subprocess
import sys
import unicodedata
import zipfile
from types import SimpleNamespace

import pytest

from artiscope.continuum import budget
from artiscope.sources.archives import unpack
from artiscope.sources.listing import Reading
from artiscope.studies.sensitivity.changes import load_others
from artiscope.support import system
from artiscope.workflow.checksums import checksums_below


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", True)


@pytest.mark.parametrize(("name", "encoding"), [(unicodedata.normalize("NFD", "Tür"), "utf-8"), ("Tür", "cp437")])
def test_a_zips_names_without_the_flag_for_utf8(tmp_path, name, encoding):
    stand_in = "x" * len(name.encode(encoding))
    with zipfile.ZipFile(archive := tmp_path / "a.zip", "w") as zipped:
        zipped.writestr(f"{stand_in}.wav", "")
    archive.write_bytes(archive.read_bytes().replace(stand_in.encode(), name.encode(encoding)))
    unpack(archive, tmp_path / "files", "a.zip")
    assert [unicodedata.normalize("NFC", path.name) for path in (tmp_path / "files").iterdir()] == ["Tür.wav"]


def test_what_a_mac_leaves_among_the_results_is_no_part_of_them(tmp_path):
    for name in ("._0 filter.npz", ".DS_Store", "a.pdf"):
        (tmp_path / name).write_bytes(b"\0\5\26\7")
    assert list(checksums_below(tmp_path, "figures")) == ["figures/a.pdf"]
    assert not list(load_others(tmp_path))


def test_on_windows_a_saved_file_is_noticed_though_its_ctime_is_its_birth(windows, tmp_path):
    before, after = (SimpleNamespace(st_ctime_ns=1, st_mtime_ns=saved) for saved in (5, 9))
    assert system.changed_ns(before) < system.changed_ns(after)
    (file := tmp_path / "a.csv").write_text("1")
    marks = Reading(str(file)).marks()
    os.utime(file, (4e9, 4e9))
    assert Reading(str(file)).marks().touched != marks.touched


def test_on_windows_nothing_needs_a_link(windows, tmp_path, monkeypatch):
    (tmp_path / "a").write_text("1")
    system.link(tmp_path / "b", tmp_path / "a")
    assert ((tmp_path / "b").is_symlink(), (tmp_path / "b").read_text()) == (False, "1")
    monkeypatch.setattr(sys, "executable", r"C:\Users\Zoé B\python.exe")
    assert system.shell_safe_python(tmp_path / "links") == r'"C:\Users\Zoé B\python.exe"'


def test_on_windows_the_command_waits_for_the_run_and_ends_as_it_does(windows):
    with pytest.raises(SystemExit) as stop:
        system.become([sys.executable, "-c", "raise SystemExit(3)"])
    assert stop.value.code == 3


def test_a_job_imports_nothing_that_windows_lacks():
    hidden = "import os, socket, sys; sys.modules['fcntl'] = None; del os.fork, socket.AF_UNIX"
    imports = "import artiscope.workflow.warm_start, artiscope.workflow.jobs, artiscope.support.system"
    done = subprocess.run([sys.executable, "-c", f"{hidden}; {imports}"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("is_set", "variable", "threads", "expected"),
    [
        (0, "OTHER", 8, 19_000),
        (0, "OTHER", 2, 4000),
        (0, "OTHER", 1, 3000),
        (1, "OTHER", 8, 3000),
        (0, "SLURM_JOB_ID", 8, 3000),
    ],
)
def test_a_fits_memory_follows_the_machine_or_its_allocation(monkeypatch, is_set, variable, threads, expected):
    monkeypatch.setattr(budget.psutil, "virtual_memory", lambda: SimpleNamespace(total=32e9))
    monkeypatch.setattr(budget, "_CONTAINER_LIMITS", ())
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(os, "environ", {variable: "1"})
    assert budget.fit_memory_mb(SimpleNamespace(mem_mb=3000, is_memory_set=is_set), threads) == expected
