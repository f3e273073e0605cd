"""A path to this Python that a shell takes as one word."""

import hashlib
import shlex
import sys
from contextlib import suppress
from pathlib import Path


def shell_safe_python(links: Path) -> str:
    """This interpreter's path or, if that would need quotes, one through a link in the folder `links`.

    The link is to the whole environment, since Python finds its packages from where it is called.
    """
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    executable = Path(sys.executable)
    environment = executable.parents[1].resolve()
    link = links / f"python-{hashlib.sha256(bytes(environment)).hexdigest()[:8]}"
    links.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(environment)
    return str(link / executable.parent.name / executable.name)
