"""Local jobs start as copies of one Python that has its libraries loaded. Loading them takes longer than most jobs do.

Snakemake still schedules each job, and runs its script through `warm_client.py`, which hands it to this server.
"""

import ast
import atexit
import importlib
import os
import pickle
import runpy
import select
import shlex
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CLIENT = Path(__file__).with_name("warm_client.py")
_LONGEST_ADDRESS = 100


def warm_python(python: str) -> str:
    """Start the server, and return the command that Snakemake is to use in place of `python`."""
    if sys.platform != "linux":  # Elsewhere, system libraries do not survive a fork.
        return python
    # Only its owner can enter this folder.
    address = Path(tempfile.mkdtemp(prefix="artiscope-"), "jobs")
    if len(bytes(address)) > _LONGEST_ADDRESS:
        address.parent.rmdir()
        return python
    command = [python, "-P", "-m", __name__, str(address)]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | _ONE_THREAD)
    atexit.register(server.communicate)
    if server.stdout:
        server.stdout.readline()  # It is listening, or has failed; then each client runs its own job.
    return shlex.join([python, "-I", "-S", str(_CLIENT), str(address)])


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    max_children = request_queue_size = 4096
    streams: list[int]
    job: dict[str, Any]

    def verify_request(self, request: Any, _: Any) -> bool:
        """Before the fork, so that the next job of this kind finds its modules loaded."""
        try:
            self.streams = socket.recv_fds(request, 1, 3)[1]
            with request.makefile("rb") as stream:
                self.job = pickle.load(stream)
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
    return [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]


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
            server.serve_forever(0.05)
    finally:
        shutil.rmtree(Path(sys.argv[1]).parent, ignore_errors=True)
