"""Which tiers of a TextGrid hold phones, words or prompts, and whose they are.

Speakers are known by name. An empty name stands for the recording's only speaker, whom the file does not name.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import NamedTuple

from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.records import Labels, Segment, validate_segments
from artiscope.formats.textgrid import Tier, read_interval_tiers

# Tried in order, so that a tier called "phones" wins over one called "phonology". SPPAS's "Phones" is not aligned.
_PHONE_TIERS = (r"^phonalign$", r"^(.* - )?phones?$", r"phon|^seg|^mau$")
_WORD_TIERS = (r"^tokensalign$", r"^(.* - )?words?$", r"word|^ort")
_NAMES_NOBODY = re.compile(
    r"(utt|sent|trans|ortho|phrase|prompt|text|word|trial|speech|speaker$|default|tier|ipu|mary$|silences$|$)",
    re.IGNORECASE,
)
_REMARKS = re.compile(r"(notes?|comments?|remarks?)$", re.IGNORECASE)
_LIKE_A_WORD = re.compile(r"(?!(?:sil|pau|spn)$).*[a-z]{3}", re.IGNORECASE)
# Thai, Japanese and Chinese are written without spaces.
_SEVERAL_WORDS = re.compile(r" |[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{4}")
_LONGEST_PHONE_SECONDS = 0.4


class TierChoice(NamedTuple):
    """What the user has said of the tiers."""

    phone_tier: str | None = None
    prompt_tiers: Sequence[str] = ()
    aligns: bool = False  # then single words are prompts too; otherwise they may be the names of the targets


def read_textgrid(path: Path, phone_tier: str | None = None, word_tier: str | None = None) -> dict[str, Labels]:
    """Each speaker's phones and words. A tier that is not named is found by its usual names."""
    tiers = read_interval_tiers(path)
    words = _matching(tiers, word_tier, _WORD_TIERS)
    phones = _matching(tiers, phone_tier, _PHONE_TIERS)
    if not phones and phone_tier is None and len(tiers) == 1 and not words:
        phones = tiers
    owners = [_owner(name) for name, _ in phones]
    if len(phones) != 1 and not (phones and all(owners) and len(set(owners)) == len(owners)):
        raise FileError(
            path,
            f"the phone tier is unclear; its interval tiers are {_names(tiers)}",
            "Set `phone_tier` to a name that only one tier has. Or, to align prompts, set `align: english`, and name "
            "their tiers in `prompt_tiers`.",
        )
    speakers = {}
    for owner, (_, segments) in zip(owners, phones, strict=True):
        own_words = [tier for tier in words if len(words) == 1 or not owner or _owner(tier[0]) == owner]
        speakers[owner] = Labels(segments, own_words[0][1] if len(own_words) == 1 else None)
    return speakers


def _owner(tier: str) -> str:
    """Aligners call a speaker's tiers "anna - words" and "anna - phones"."""
    return tier.rpartition(" - ")[0].strip()


def are_sentences(segments: list[Segment], *, is_named: bool) -> bool:
    """Whether labels of several words take most of the time. In a tier that is named as of phones, brief ones pass."""
    labelled = [segment for segment in segments if segment.label]
    phrases = [segment for segment in labelled if _SEVERAL_WORDS.search(segment.label)]
    durations = [end - start for start, end, _ in phrases]
    # One mark, such as "long pause", may take most of a word list's time.
    are_varied = 3 * len({each.label for each in phrases}) > len({each.label for each in labelled})
    if not are_varied or (is_named and median(durations) < _LONGEST_PHONE_SECONDS):
        return False
    return 2 * sum(durations) > sum(end - start for start, end, _ in labelled)


def holds_prompts(path: Path, choice: TierChoice) -> bool:
    """Whether a TextGrid says what was said, and has no tier that could be of phones."""
    tiers = _labelled(path)
    phones = _matching(tiers, choice.phone_tier, _PHONE_TIERS)
    if any(not are_sentences(segments, is_named=bool(choice.phone_tier)) for _, segments in phones):
        return False
    return bool(tiers) and (bool(choice.prompt_tiers) or all(_are_words(own, choice) for _, own in tiers))


def _are_words(segments: list[Segment], choice: TierChoice) -> bool:
    words = sum(bool(_LIKE_A_WORD.match(segment.label)) for segment in segments)
    return are_sentences(segments, is_named=False) or (choice.aligns and 2 * words > len(segments))


def read_prompt_tiers(path: Path, choice: TierChoice) -> dict[str, list[Segment]]:
    """Each speaker's prompts, from a TextGrid that `holds_prompts`."""
    offered = _labelled(path)
    tiers = [tier for name in choice.prompt_tiers for tier in _matching(offered, name, ())]
    if choice.prompt_tiers and not tiers:
        raise FileError(path, f"its tiers with text are {_names(offered)}", "Name one of them in `prompt_tiers`.")
    tiers = [(name.strip(), validate_segments(path, segments)) for name, segments in tiers or offered]
    for first, second in combinations(tiers, 2):
        # People take turns, whereas a translation or a tier of words runs beside its sentences.
        run_together = not choice.prompt_tiers and max(_covered(first, second), _covered(second, first)) > 0.5
        if run_together or first[0].casefold() == second[0].casefold():
            raise FileError(
                path,
                f"the tiers {_names([first, second])} do not look like two speakers",
                "Give each speaker one tier with a name of its own, and list those in `prompt_tiers`.",
            )
    if len(tiers) == 1 and _NAMES_NOBODY.match(tiers[0][0]):
        return {"": tiers[0][1]}
    return dict(tiers)


def other_turns(path: Path, own: dict[str, list[Segment]]) -> dict[str, list[Segment]]:
    """The labelled intervals of whoever else speaks in a TextGrid. `own` has the speech of those who are analysed."""
    others: dict[str, list[Segment]] = {}
    tiers = _labelled(path)
    # Of one speaker's tiers, that of phones shows the pauses best.
    for name, segments in [*_matching(tiers, None, _PHONE_TIERS), *tiers]:
        owner = _owner(name) or name.strip()
        turns = (name, sorted(segments))
        runs_beside = any(max(_covered(turns, tier), _covered(tier, turns)) > 0.5 for tier in own.items())
        is_named_other = bool(_owner(name)) and "" not in own
        if owner not in own and (is_named_other or not runs_beside):
            others.setdefault(owner, turns[1])
    return others


def _covered(tier: Tier, other: Tier) -> float:
    """The share of a tier's labelled time that lies in intervals whose middles are within the other's labels."""
    inside = [segment for segment in tier[1] if segment_at(other[1], (segment.start + segment.end) / 2)]
    return sum(end - start for start, end, _ in inside) / (sum(end - start for start, end, _ in tier[1]) or 1)


def segment_at(segments: list[Segment], time: float) -> Segment | None:
    """The one that lasts through that time, if any. They are in order."""
    index = bisect_right(segments, time, key=lambda segment: segment.start) - 1
    return segments[index] if index >= 0 and time < segments[index].end else None


def _labelled(path: Path) -> list[Tier]:
    """The tiers that have text, without their empty intervals."""
    tiers = [(name, [each for each in segments if each.label]) for name, segments in read_interval_tiers(path)]
    return [(name, segments) for name, segments in tiers if segments and not _REMARKS.match(name.strip())]


def _names(tiers: list[Tier]) -> str:
    return listing(repr(name) for name, _ in tiers)


def _matching(tiers: list[Tier], name: str | None, patterns: tuple[str, ...]) -> list[Tier]:
    for pattern in patterns if name is None else (f"(?-i:^{re.escape(name)}$)", f"^{re.escape(name)}$"):
        if found := [tier for tier in tiers if re.search(pattern, tier[0].strip(), re.IGNORECASE)]:
            return found
    return []
