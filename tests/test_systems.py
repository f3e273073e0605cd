"""What macOS and Windows do differently, on files made as they make them, and with mocks."""

import os
import subprocess
import sys
import tomllib
import unicodedata
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from artiscope.errors import ArtiscopeError
from artiscope.sources.archives import unpack
from artiscope.sources.listing import Reading
from artiscope.studies.sensitivity.changes import load_others
from artiscope.support import system
from artiscope.support.files import atomic
from artiscope.support.resources import WORKFLOW_DIR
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
    hidden = "import os, psutil, socket, sys; sys.modules['fcntl'] = None; del os.fork, socket.AF_UNIX"
    imports = "import artiscope.workflow.warm_start, artiscope.workflow.jobs, artiscope.support.system"
    done = subprocess.run([sys.executable, "-c", f"{hidden}; {imports}"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_results_are_as_open_to_colleagues_as_their_folder(tmp_path):
    """Windows gives a folder of mode 700 a private list of rights, which files keep when they are moved out of it."""
    (tmp_path / "plain").mkdir()
    with atomic(tmp_path / "a.tsv") as scratch:
        scratch.touch()
        assert scratch.parent.stat().st_mode == (tmp_path / "plain").stat().st_mode


@pytest.mark.parametrize("ignores_case", [True, False])
def test_files_that_differ_only_in_case_never_overwrite_each_other(tmp_path, monkeypatch, ignores_case):
    with zipfile.ZipFile(archive := tmp_path / "a.zip", "w") as zipped:
        zipped.writestr("s.wav", "s")
        zipped.writestr("S.wav", "sh")
    (tmp_path / "probe").touch()
    if not ignores_case and (tmp_path / "PROBE").exists():
        pytest.skip("this disk ignores letter case")
    if ignores_case:
        monkeypatch.setattr(Path, "is_file", lambda path: path.with_name(path.name.lower()).exists())
        with pytest.raises(ArtiscopeError, match=r"S\.wav differs from another .* only in letter case"):
            unpack(archive, tmp_path / "files", "a.zip")
    else:
        unpack(archive, tmp_path / "files", "a.zip")
        assert (tmp_path / "files/S.wav").read_text() == "sh"
    assert (tmp_path / "files/s.wav").read_text() == "s"


@pytest.mark.parametrize(("kernel", "is_installed"), [(22, False), (23, False), (24, True), (27, True), (31, True)])
def test_libsvm_is_installed_on_every_mac_that_has_a_wheel(kernel, is_installed):
    dependencies = tomllib.loads((WORKFLOW_DIR / "pyproject.toml").read_text())["project"]["dependencies"]
    [libsvm] = [Requirement(each) for each in dependencies if each.startswith("libsvm")]
    mac = {"sys_platform": "darwin", "platform_version": f"Darwin Kernel Version {kernel}.1.0: root:xnu/RELEASE_ARM64"}
    assert libsvm.marker.evaluate(mac) == is_installed
    assert libsvm.marker.evaluate(mac | {"sys_platform": "linux"})
