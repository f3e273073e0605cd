"""Critical, dependent and redundant articulators (Jackson and Singampalli, 2009)."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from artiscope.roles.api import find_roles

__all__ = ["find_roles"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: it brings in pandas and SciPy, which take longer than most search jobs do.
    if name == "find_roles":
        from artiscope.roles.api import find_roles

        return find_roles
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
