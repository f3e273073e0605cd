"""Which entries are set beside the papers' values."""

from artiscope.sources.addresses import is_demo
from artiscope.support.settings import Entry


def published_subjects(entries: list[Entry]) -> dict[str, str | None]:
    """For each entry, which of the papers' speakers or corpora it says it is. Synthetic data is none of them."""
    return {each.name: None if is_demo(each.source) else (each.published or each.name).casefold() for each in entries}
