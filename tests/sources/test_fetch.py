import hashlib
import io
import os
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from chains import snakemake, write_config

from artiscope import limits
from artiscope.errors import FileError
from artiscope.sources.fetch import fetch
from artiscope.sources.listing import fingerprint, list_files
from artiscope.sources.manifest import source_root


def tar_bytes(names=("a.lab", "b.lab"), mode="w:gz", link=None):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode=mode) as tar:
        for name in names:
            member = tarfile.TarInfo(name)
            if link:
                member.type, member.linkname = tarfile.SYMTYPE, link
            else:
                member.size = 4
            tar.addfile(member, io.BytesIO(b"data"))
    return stream.getvalue()


def zip_bytes(names=("a.lab", "b.lab")):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "data")
    return stream.getvalue()


GOOD = tar_bytes()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            self.send_response(served.status)
            self.send_header("Content-Length", str(served.declared or len(served.body)))
            self.end_headers()
            self.wfile.write(served.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.status, served.body, served.declared = 0, 200, GOOD, None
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


def test_the_rule_downloads(tmp_path, server):
    write_config(
        tmp_path,
        {"speakers": [{"name": "remote", "source": server.url.replace("//", "//me:secret@") + "?token=secret"}]},
    )
    snakemake(tmp_path, "--until", "fetch_source")
    assert [path.read_text() for path in tmp_path.glob("results/sources/fetched/*/files/a.lab")] == ["data"]
    assert not [
        p
        for p in (tmp_path / "results").rglob("*")
        if "secret" in p.name or (p.is_file() and "secret" in p.read_text())
    ]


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
        (tar_bytes(["link"], link="../../.."), "outside"),
        (zip_bytes(["../../../escaped"]), "outside"),
        (tar_bytes(mode="w")[:1024], "not a whole"),
        (zip_bytes()[:-30], "not a whole"),
    ],
    ids=["tar path", "tar link", "zip path", "tar cut between members", "zip cut"],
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


def test_the_fingerprint_sees_a_rewrite_that_keeps_size_and_date(tmp_path):
    (file := tmp_path / "a.lab").write_text("one")
    before, status = fingerprint(tmp_path), file.stat()
    assert fingerprint(tmp_path) == before
    while file.stat().st_ctime_ns == status.st_ctime_ns:
        file.write_text("two")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fingerprint(tmp_path) != before
