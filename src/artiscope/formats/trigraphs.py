"""Praat's backslash trigraphs. It shows `\\sh` as ʃ, so a labeller may type both and never see a difference."""

import re
from functools import cache

from artiscope.formats.delimited import read_records
from artiscope.support.resources import TRIGRAPH_TABLE


def without_trigraphs(label: str) -> str:
    """The label with each of Praat's backslash codes replaced by its character."""
    return re.sub(r"\\[^\\]{2}", lambda match: _characters().get(match[0], match[0]), label)


@cache
def _characters() -> dict[str, str]:
    _, records = read_records(TRIGRAPH_TABLE, ["trigraph", "code-point"])
    return {record["trigraph"]: chr(int(record["code-point"], 16)) for _, record in records}
