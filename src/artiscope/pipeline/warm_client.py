"""Stands in for Python in a local job, and has `warm_start.py` run the script. It imports little, to start quickly."""

import os
import pickle
import socket
import sys


def main(address: str, script: str) -> None:
    with socket.socket(socket.AF_UNIX) as connection:
        # The server's libraries were loaded for one thread, so a job with more gets a Python of its own.
        if os.environ.get("OMP_NUM_THREADS") != "1" or connection.connect_ex(address):
            os.execv(sys.executable, [sys.executable, script])
        socket.send_fds(connection, [b"."], [0, 1, 2])
        job = {"script": script, "folder": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
        connection.sendall(pickle.dumps(job))
        status = connection.recv(1)
    sys.exit(status[0] if status else f"{script} was killed, perhaps for want of memory.")


if __name__ == "__main__":
    main(*sys.argv[1:])
