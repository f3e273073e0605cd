import base64
import gzip
import hashlib
import io
import os
import stat
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from running import snakemake, write_config
from writers import write_speaker

from artiscope.corpus.settings import SpeakerLabelSettings
from artiscope.corpus.source_files import label_files, track_files
from artiscope.errors import FileError
from artiscope.sources import download
from artiscope.sources.addresses import without_secrets
from artiscope.sources.fetch import describe_folder, fetch
from artiscope.sources.listing import Reading, list_files
from artiscope.sources.manifest import source_root
from artiscope.support import limits


def tar_bytes(names=("a.lab", "b.lab"), mode="w:gz", links=(), kind=tarfile.SYMTYPE):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode=mode) as tar:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = 4
            tar.addfile(member, io.BytesIO(b"data"))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, target
            tar.addfile(member)
    return stream.getvalue()


def zip_bytes(names=("a.lab", "b.lab"), links=()):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "data")
        for name, target in links:
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(member, target)
    return stream.getvalue()


GOOD = tar_bytes()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "_FIRST_PAUSE_SECONDS", 0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            served.seen = (self.path, self.headers["Authorization"])
            self.send_response(served.first_statuses.pop(0) if served.first_statuses else served.status)
            if served.encoding:
                self.send_header("Content-Encoding", served.encoding)
            self.send_header("Content-Length", str(served.declared or len(served.body)))
            self.end_headers()
            self.wfile.write(served.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.status, served.body, served.declared = 0, 200, GOOD, None
        served.first_statuses, served.encoding = [], None
        served.url = f"http://127.0.0.1:{served.server_port}/corpus.tar.gz"
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def fetched(tmp_path, source, expected=None):
    fetch(str(source), tmp_path / "out", expected=expected, downloads=tmp_path / "downloads")
    return [file.name for file in list_files(source_root(tmp_path / "out"))]


def leftovers(tmp_path):
    return [path for path in tmp_path.rglob("*") if path.is_file() and path.name != "archive"]


def test_a_download_is_checked_unpacked_and_kept(tmp_path, server):
    for _ in range(2):
        assert fetched(tmp_path, server.url, hashlib.sha256(GOOD).hexdigest()) == ["a.lab", "b.lab"]
    assert server.requests == 1


@pytest.mark.slow
def test_the_rule_sends_the_secrets_to_the_server_and_nowhere_else(tmp_path, server):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for file in write_speaker(tmp_path / "recordings", count=12).iterdir():
            archive.write(file, file.name)
    server.body = stream.getvalue()
    (study := tmp_path / "study").mkdir()
    url = server.url.replace("//", "//me:hunter2@") + "?token=hunter2"
    write_config(study, {"speakers": [{"name": "remote", "source": url}], "roles": {"dimensions": 1, "resamples": 10}})

    server.first_statuses = [403]
    printed = snakemake(study, "--verbose", "--printshellcmds", succeeds=False)
    assert "status 403" in printed
    printed += snakemake(study, "--verbose", "--skip-script-cleanup") + snakemake(study, "--report", "snakemake.html")
    assert server.seen == ("/corpus.tar.gz?token=hunter2", "Basic " + base64.b64encode(b"me:hunter2").decode())
    assert server.url in (study / "results/report.html").read_text()
    assert "hunter2" not in printed
    files = [path for path in study.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"hunter2" in bytes(path) + path.read_bytes()] == ["config.yaml"]


@pytest.mark.parametrize(
    ("fault", "expected", "cause"),
    [
        ({"status": 404}, None, "status 404"),
        ({"body": GOOD[:50], "declared": len(GOOD)}, None, "download failed"),
        ({"body": GOOD[:-6]}, None, "not a whole"),
        ({"body": b"<html>Please log in</html>"}, None, "not a whole"),
        ({"declared": limits.SOURCE_BYTES + 1, "body": bytes(1 << 17)}, None, "over 200 GB"),
        ({}, "0" * 64, "SHA-256"),
    ],
)
def test_a_bad_download_leaves_nothing_to_trust(tmp_path, server, fault, expected, cause):
    vars(server).update(fault)
    with pytest.raises(FileError, match=cause):
        fetched(tmp_path, server.url, expected)
    assert not leftovers(tmp_path)
    server.status, server.body, server.declared = 200, GOOD, None
    assert fetched(tmp_path, server.url) == ["a.lab", "b.lab"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tar_bytes(["../../../escaped"]), "outside"),
        (tar_bytes(links=[("link", "../../..")]), "outside"),
        (tar_bytes(links=[("link", "/elsewhere")]), "outside"),
        (tar_bytes(links=[("here", "."), ("here/up", "..")]), "both a file and a folder or link"),
        (tar_bytes(links=[("c.lab", "gone.lab")], kind=tarfile.LNKTYPE), "lacks gone.lab, which c.lab links to"),
        (zip_bytes(links=[("link", "../..")]), "outside"),
        (zip_bytes(["../../../escaped"]), "outside"),
        (tar_bytes(mode="w")[:1024], "not a whole"),
        (zip_bytes()[:-30], "not a whole"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_archives_are_refused(tmp_path, content, cause):
    (tmp_path / "archive").write_bytes(content)
    with pytest.raises(FileError, match=cause):
        fetched(tmp_path, tmp_path / "archive")
    assert not leftovers(tmp_path)


@pytest.mark.parametrize("content", [GOOD, zip_bytes()], ids=["tar", "zip"])
def test_archives_past_the_limit_are_refused(tmp_path, monkeypatch, content):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 7)
    (tmp_path / "archive").write_bytes(content)
    with pytest.raises(FileError, match="unpacks to over"):
        fetched(tmp_path, tmp_path / "archive")


def test_mac_litter_is_ignored(tmp_path):
    (tmp_path / "archive").write_bytes(zip_bytes(["a.lab", "._a.lab", "__MACOSX/a.lab", ".DS_Store"]))
    assert fetched(tmp_path, tmp_path / "archive") == ["a.lab"]


def test_the_change_mark_sees_a_rewrite_that_keeps_size_and_date(tmp_path):
    (file := tmp_path / "a.lab").write_text("one")
    before, status = Reading(str(tmp_path)).marks().touched, file.stat()
    assert Reading(str(tmp_path)).marks().touched == before
    while file.stat().st_ctime_ns == status.st_ctime_ns:
        file.write_text("two")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert Reading(str(tmp_path)).marks().touched != before


@pytest.mark.parametrize(
    ("name", "stored", "sent"),
    [
        ("corpus.tar.gz", GOOD, GOOD),
        ("corpus.tar.gz", GOOD, gzip.compress(GOOD)),
        ("corpus.tar", gzip.decompress(GOOD), GOOD),
        ("corpus.zip", (ZIP := zip_bytes()), gzip.compress(ZIP)),
    ],
    ids=["mislabelled tar.gz", "compressed twice", "tar", "zip"],
)
def test_the_checksum_is_of_the_stored_file_whatever_the_content_encoding(tmp_path, server, name, stored, sent):
    server.body, server.encoding = sent, "gzip"
    url = server.url.replace("corpus.tar.gz", name)
    assert fetched(tmp_path, url, hashlib.sha256(stored).hexdigest()) == ["a.lab", "b.lab"]


def test_a_busy_server_is_asked_again_and_a_missing_file_is_not(tmp_path, server):
    server.first_statuses = [404]
    with pytest.raises(FileError, match="status 404"):
        fetched(tmp_path, server.url)
    server.first_statuses = [503, 429]
    assert fetched(tmp_path, server.url) == ["a.lab", "b.lab"]
    assert server.requests == 4


def test_the_size_guard_counts_the_bytes_that_arrive(tmp_path, server, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", len(GOOD))
    assert fetched(tmp_path, server.url) == ["a.lab", "b.lab"]
    server.body, server.encoding = gzip.compress(b"x" * 10_000), "gzip"
    with pytest.raises(FileError, match="is over"):
        fetched(tmp_path, server.url + ".zip")


def test_colleagues_can_read_a_download(tmp_path, server):
    before = os.umask(0o022)
    try:
        fetched(tmp_path, server.url)
    finally:
        os.umask(before)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "downloads").iterdir()] == [0o644]


@pytest.mark.parametrize(
    "content",
    [
        tar_bytes(["raw/a.lab"], links=[("labels/b.lab", "../raw/a.lab")]),
        tar_bytes(["./raw/a.lab"], links=[("./labels/b.lab", "./raw/a.lab")], kind=tarfile.LNKTYPE),
        zip_bytes(["raw/a.lab"], links=[("labels/b.lab", "../raw/a.lab")]),
    ],
    ids=["symbolic", "hard", "zip"],
)
def test_a_link_that_stays_inside_the_archive_is_followed(tmp_path, content):
    (tmp_path / "archive").write_bytes(content)
    assert fetched(tmp_path, tmp_path / "archive") == ["b.lab", "a.lab"]
    assert (source_root(tmp_path / "out") / "labels/b.lab").read_text() == "data"


def test_tar_archives_need_no_extraction_filter(tmp_path, monkeypatch):
    """Python had none before 3.11.4."""
    for name in ("data_filter", "FilterError", "TarFile.extract", "TarFile.extractall"):
        monkeypatch.delattr(f"tarfile.{name}", raising=False)
    (tmp_path / "archive").write_bytes(GOOD)
    assert fetched(tmp_path, tmp_path / "archive") == ["a.lab", "b.lab"]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("https://me:secret@host.example/a.zip?token=secret#secret", "https://host.example/a.zip"),
        ("https://secret@host.example:8080/a.zip;session=secret", "https://host.example:8080/a.zip"),
        ("https://me:se/cr@et@host.example/a.zip", "https://host.example/a.zip"),
        ("https://me:sec#ret@host.example/a.zip", "https://..."),
        ("ftp://me:secret@host.example/a.zip", "ftp://host.example/a.zip"),
        ("https://host.example/v@2/a.zip", "https://host.example/v@2/a.zip"),
        ("recordings/me@lab?#1", "recordings/me@lab?#1"),
    ],
)
def test_an_address_is_shown_without_its_secrets(source, shown):
    assert without_secrets(source) == shown


def test_only_the_files_that_are_read_count(tmp_path):
    read = ["a/one.csv", "a/one.TXT", "a/one.wav", "labels/two.lab"]
    for name in [*read, "Thumbs.db", "notes.txt", "a/memo.wav", "a/styles.csv", "a/model.npy"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "drive").symlink_to("gone")
    reading = track_files(tmp_path, SpeakerLabelSettings(metadata=str(tmp_path / "a/styles.csv")))
    assert {file.relative_to(tmp_path).as_posix() for file in reading.files()} == {*read, "drive"}


def test_a_folders_checksum_may_be_of_the_files_that_are_read_or_of_all(tmp_path):
    (folder := tmp_path / "takes").mkdir()
    for name in ("a.lab", "notes.doc"):
        (folder / name).write_text("data")
    lines = [f"{hashlib.sha256(b'data').hexdigest()}  {name}\n" for name in ("a.lab", "notes.doc")]
    of_read, of_all = (hashlib.sha256("".join(own).encode()).hexdigest() for own in (lines[:1], lines))
    reading = label_files(folder)
    for expected in (of_read, of_all):
        describe_folder(reading, reading.checksum(), tmp_path / "out", expected=expected)
    with pytest.raises(FileError, match=f"its SHA-256 is {of_read}"):
        describe_folder(reading, reading.checksum(), tmp_path / "out", expected="0" * 64)
