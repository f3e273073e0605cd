"""The kinds of `source`, and how one may be shown."""

import re
from pathlib import Path

DEMO_PREFIX = "demo:"

_ANY_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]*:/+", re.IGNORECASE)
# A password may hold any character, even unescaped, so after `name:` it is taken to run to the last @.
_LOGIN = re.compile(r"[^/?#]*:.*@|[^/?#]*@", re.DOTALL)


def is_url(source: str) -> bool:
    """Whether the source is to be downloaded."""
    return source.lower().startswith(("http://", "https://"))


def is_demo(source: str) -> bool:
    """Whether the source is synthetic, and is to be generated."""
    return source.startswith(DEMO_PREFIX)


def without_secrets(text: str) -> str:
    """Text as files and messages may show it. An address loses its login, and its query, where access tokens go."""
    scheme = _ANY_SCHEME.match(text)
    if not scheme:
        return text
    rest = text[scheme.end() :]
    login = _LOGIN.match(rest)
    if login and re.search("[?#]", login[0]):
        # The @ is in the query, or the ? is in the password: no part is safe to show.
        return scheme[0] + "..."
    host_and_path = rest[login.end() :] if login else rest
    return scheme[0] + re.split("[?#;]", host_and_path)[0]


def without_login(source: str) -> str:
    """What tells one source from another: a URL's query may choose the file, but its password does not."""
    return re.sub(r"(?<=://)[^/?#]*@", "", source, count=1) if is_url(source) else source


def is_local(source: str) -> bool:
    """Whether the source is a folder or an archive on disk."""
    return not (is_url(source) or is_demo(source))


def is_folder(source: str) -> bool:
    """Whether jobs read the recordings where the user keeps them, and not from an unpacked copy."""
    return is_local(source) and Path(source).is_dir()
