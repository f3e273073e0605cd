"""Lists, counts and suggestions, for the sentences of messages and of the report."""

import difflib
from collections.abc import Collection, Iterable


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that is most like this one in any letter case, if any is close."""
    by_folded = {name.casefold(): name for name in known}
    return next((by_folded[match] for match in difflib.get_close_matches(word.casefold(), by_folded, n=1)), None)


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence that names the nearest known word, or else the known words."""
    return f"Did you mean '{match}'?" if (match := nearest(word, known)) else f"Known: {listing(known)}."


def listing(items: Iterable[object], most: int = 40) -> str:
    """The items for a sentence. Those beyond `most` are only counted."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return (", ".join(names[:most]) or "none") + rest


def joined(items: Iterable[object], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, thing: str) -> str:
    """As in "1 token" and "1,200 tokens"."""
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def clearest(shown: int, count: int, thing: str) -> str:
    """For a caption, as in "The 4 clearest of 30 cells"."""
    if shown < count:
        return f"The {f'{shown} ' * (shown > 1)}clearest of {counted(count, thing)}."
    return f"The only {thing}." if count == 1 else f"All {counted(count, thing)}."
