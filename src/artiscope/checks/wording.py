"""Naming recordings in a message, and in a line of config."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from artiscope.checks.session import Session
from artiscope.english import listing

_MOST_RUNS_NAMED = 8


def runs_of(stretches: np.ndarray, among: np.ndarray) -> list[np.ndarray]:
    """Stretch numbers, split wherever another of `among` comes between them."""
    positions = np.searchsorted(among, stretches)
    return np.split(stretches, np.flatnonzero(np.diff(positions) > 1) + 1)


def named(session: Session, stretches: np.ndarray) -> str:
    """Such as "take3, take7 to take12"."""
    with_speech = np.union1d(session.speech.stretch, stretches)
    return listing((_span(session, run[0], run[-1]) for run in runs_of(stretches, with_speech)), _MOST_RUNS_NAMED)


def _span(session: Session, first: int, last: int) -> str:
    begins = session.stretches.iloc[first]
    ends = session.stretches.iloc[last]
    start = begins.utterance if begins.is_whole else f"{begins.utterance} at {begins.start:.0f} s"
    end = ends.utterance if ends.is_whole else f"{ends.utterance} at {ends.end:.0f} s"
    if first != last and begins.utterance == ends.utterance:
        return f"{begins.utterance} from {begins.start:.0f} to {ends.end:.0f} s"
    return start if start == end else f"{start} to {end}"


def yaml_list(items: Iterable[str]) -> str:
    """The items as a list that can be pasted into a config."""
    return json.dumps(list(items), ensure_ascii=False)


def yaml_mapping(items: Mapping[str, str]) -> str:
    """The same for names with a value each."""
    return json.dumps(dict(items), ensure_ascii=False)


def exclusion(session: Session, stretches: np.ndarray) -> str:
    """The advice to leave out the takes of those stretches."""
    chosen = list(dict.fromkeys(session.stretches.utterance[stretches]))
    if len(chosen) == len(session.takes):
        return "cut the recording there, and give the parts as files of their own."
    return f"leave them out with:  files: {{exclude: {yaml_list(_patterns(chosen, session.takes))}}}"


def _patterns(chosen: list[str], everything: list[str]) -> list[str]:
    """Fewer names, where `take2[0-9]` matches only chosen ones."""
    matched = defaultdict(list)
    for name in everything:
        for pattern in _wildcard_forms(name):
            matched[pattern.casefold()].append(name)
    wanted = set(chosen)
    is_usable = {pattern: len(names) > 2 and wanted.issuperset(names) for pattern, names in matched.items()}
    widest = (next((p for p in _wildcard_forms(name) if is_usable[p.casefold()]), name) for name in chosen)
    return list(dict.fromkeys(widest))


def _wildcard_forms(name: str) -> list[str]:
    """The widest first. At least one character stays, so that no file's name or path can match by length alone."""
    is_plain = not re.search(r"[*?\[]", name)
    digits = min(len(name) - len(name.rstrip("0123456789")), len(name) - 1) if is_plain else 0
    return [name[:-count] + "[0-9]" * count for count in range(digits, 0, -1)]
