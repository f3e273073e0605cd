"""Stands in for Python in a local job, and has `warm_server.py` run the script. It imports little, to start quickly."""

# The modules that wrap the first two would take as long to load as Python takes to start.
import _signal
import _socket
import marshal
import os
import sys

# Ctrl-C ends a job at once, and without a traceback.
_ON_ITS_OWN = (
    "import runpy, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL); "
    "runpy.run_path(sys.argv[1], run_name='__main__')"
)


def main(address: str, script: str) -> None:
    """Have the server at `address` run the script, and end with its exit status."""
    connection = _socket.socket(_socket.AF_UNIX)
    # The server's libraries were loaded for one thread, so a job with more gets a Python of its own.
    if os.environ.get("OMP_NUM_THREADS") != "1" or connection.connect_ex(address):
        os.execv(sys.executable, [sys.executable, "-P", "-c", _ON_ITS_OWN, script])
    streams = b"".join(number.to_bytes(4, sys.byteorder) for number in (0, 1, 2))
    connection.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
    job = {"script": script, "folder": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
    connection.sendall(marshal.dumps(job))
    status = connection.recv(1)
    sys.exit(status[0] if status else f"{script} was killed, perhaps for want of memory.")


if __name__ == "__main__":
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    main(*sys.argv[1:])
