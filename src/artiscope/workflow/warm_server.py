"""The Python that `warm_start.py` starts. It copies itself for each job, and so is for Linux alone."""

import ast
import importlib
import marshal
import os
import runpy
import select
import shutil
import signal
import socket
import socketserver
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from artiscope.support.provenance import look_up_ahead

# Snakemake loads this as each script starts.
_OF_EVERY_JOB = "snakemake.common"


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    max_children = request_queue_size = 4096
    streams: list[int]
    job: dict[str, Any]

    def verify_request(self, request: Any, _: Any) -> bool:
        """Before the fork, so that the next job of this kind finds its modules loaded."""
        try:
            self.streams = socket.recv_fds(request, 1, 3)[1]
            with request.makefile("rb") as stream:
                self.job = marshal.load(stream)
            modules = _imports_of(Path(self.job["script"]))
        except (OSError, EOFError):
            return False  # The client was stopped.
        for module in modules:
            with suppress(Exception):  # The job will meet the same error, and report it.
                importlib.import_module(module)
        return True

    def process_request(self, request: Any, address: Any) -> None:
        super().process_request(request, address)
        for stream in self.streams:
            os.close(stream)

    def service_actions(self) -> None:
        super().service_actions()
        has_run_ended = select.select([sys.stdin], [], [], 0)[0]
        if has_run_ended:
            sys.exit()


class _Job(socketserver.BaseRequestHandler):
    server: _Server

    def handle(self) -> None:
        """In the copy: take the client's place, run its script, and tell it the exit status."""
        job = self.server.job
        self.server.socket.close()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        for number, stream in enumerate(self.server.streams):
            os.dup2(stream, number)
        os.chdir(job["folder"])
        os.environ.clear()
        os.environ.update(job["environment"])
        sys.argv = [job["script"]]
        threading.Thread(target=self._end_with_the_client, daemon=True).start()
        status = _run(job["script"])
        sys.stdout.flush()
        sys.stderr.flush()
        with suppress(BrokenPipeError):
            self.request.sendall(bytes([status]))
        os._exit(status)

    def _end_with_the_client(self) -> None:
        self.request.recv(1)
        os._exit(1)


def _imports_of(script: Path) -> list[str]:
    nodes = ast.parse(script.read_bytes()).body
    return [_OF_EVERY_JOB, *(node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module)]


def _run(script: str) -> int:
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return int(bool(stop.code))
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    # After Ctrl-C it ends with the run, as always.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with _Server(sys.argv[1], _Job) as server:
            print("listening", flush=True)
            look_up_ahead()
            server.serve_forever(0.05)
    finally:
        shutil.rmtree(Path(sys.argv[1]).parent, ignore_errors=True)
