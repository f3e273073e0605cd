"""Labels for those of a source's recordings that have a transcript and no timed labels."""

from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from artiscope.alignment.prompts import Prompts, read_prompt, timed_prompts, whole_prompt
from artiscope.alignment.settings import AlignerSettings
from artiscope.alignment.takes import Aligning, Take
from artiscope.corpus.companions import Companions, audio_of
from artiscope.corpus.label_finder import LabelFinder
from artiscope.corpus.metadata import read_metadata
from artiscope.corpus.selection import Selection
from artiscope.corpus.settings import AudioSettings, LabelSettings
from artiscope.corpus.source_files import TRANSCRIPT_SUFFIXES
from artiscope.corpus.speakers import is_wanted
from artiscope.corpus.tables import path_in, stored_path, stored_recording
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.audio import AUDIO_SUFFIXES
from artiscope.formats.labels import of_one_speaker
from artiscope.formats.records import UNKNOWN_SPEECH, Segment
from artiscope.formats.tiers import other_turns
from artiscope.support.files import checksum_if_readable
from artiscope.support.resources import table_path

_MOCHA = {
    "AA": "aa", "AE": "a", "AH": "uh", "AH0": "@", "AX": "@", "AXR": "@",
    "AO": "oo", "AW": "ow", "AY": "ai", "EH": "e", "ER": "@@",
    "ER0": "@", "EY": "ei", "HH": "h", "IH": "i", "IY": "ii", "IY0": "iy",
    "OW": "ou", "OY": "oi", "UH": "u", "UW": "uu",
}  # fmt: skip

Row = dict[str, Any]


def align_takes(takes: dict[str, Any], root: Path, settings: AlignerSettings, name: str, folder: Path) -> list[Row]:
    """Write TextGrids to `folder`, which is new, in the source's own subfolders. Returns a row for each prompt.

    `takes` are those of `find_takes`. `name` is the speaker's or corpus's, and serves only for messages.
    """
    located = {}
    for place, take in takes.items():
        prompts, others = (_as_segments(take.get(key, {})) for key in ("prompts", "others"))
        located[place] = Take(path_in(root, take["audio"]), prompts, take["textgrid"], others)
    pronunciations = Path(settings.pronunciations) if settings.pronunciations else None
    try:
        aligning = Aligning(located, pronunciations, settings.audio_channel)
    except FileError:
        raise
    except ArtiscopeError as error:
        raise ArtiscopeError(f"In the config, under '{name}': {error}") from None

    folder.mkdir()
    spell = _in_mocha_symbols if settings.is_mocha else str
    # Between prompts a speaker's sensors rest, but a corpus's audio may hold anybody's speech.
    unprompted = UNKNOWN_SPEECH if settings.is_corpus else ""
    return aligning.write(folder, list(located), spell, unprompted).to_dict("records")


def _as_segments(turns: dict[str, list[Any]]) -> Prompts:
    return {tier: [Segment(*prompt) for prompt in own] for tier, own in turns.items()}


def find_takes(selection: Selection, labels: LabelSettings, metadata: str | None) -> tuple[dict[str, Any], list[Row]]:
    """The unlabelled recordings that have prompts and audio, and a row with the reason for each of the others.

    The takes are plain values, which say all that the aligner is to know of the source.
    """
    is_corpus = isinstance(labels, AudioSettings)
    finder = LabelFinder(selection, labels, aligns=True)
    transcripts = Companions(selection, TRANSCRIPT_SUFFIXES)
    sounds = Companions(selection, AUDIO_SUFFIXES)
    listed = cache(lambda: _listed_prompts(selection, metadata, is_corpus=is_corpus))
    takes = {}
    refusals = []
    for name, recording in selection.chosen.items():
        if not finder.has_none(recording):
            continue
        place = stored_recording(recording, selection.root)
        others: Prompts = {}
        try:
            audio = recording.path if is_corpus else audio_of(recording, sounds)
            if textgrid := finder.prompts_of(recording):
                prompts = timed_prompts(textgrid, finder.tiers)
                if is_corpus:
                    others = other_turns(textgrid, prompts)
                else:
                    prompts = {"": of_one_speaker(textgrid, prompts, selection.ledger.subject, "prompt_tiers")}
            else:
                offered = [*map(read_prompt, transcripts.of(recording, may_be_shared=True))]
                offered += [] if any(offered) else [listed().get(name, "")]
                fix = "Add a .txt file of the same stem, or its `text` in the metadata."
                prompts = whole_prompt(recording.path, offered, fix)
        except FileError as error:
            refusals.append({"recording": place, "reason": error.reason})
            continue
        if isinstance(labels, AudioSettings):
            others |= {tier: prompts.pop(tier) for tier in list(prompts) if not is_wanted(recording, tier, labels)}
        if not any(prompts.values()):
            continue
        target = selection.root.joinpath(*recording.folder, f"{recording.stem}.TextGrid")
        takes[place] = {
            "audio": stored_path(audio, selection.root),
            "checksum": checksum_if_readable(audio),
            "prompts": {tier: own for tier, own in prompts.items() if own},
            "others": others,
            "textgrid": stored_path(target, selection.root),
        }
    return takes, refusals


def _listed_prompts(selection: Selection, metadata: str | None, *, is_corpus: bool) -> dict[str, str]:
    if not metadata:
        return {}
    recordings = selection.chosen | selection.left_out
    rows = [(name, each.place, each.speaker) for name, each in recordings.items()]
    utterances = pd.DataFrame(rows, columns=["utterance", "track", "speaker"])
    table, *_ = read_metadata(
        table_path("metadata", metadata), selection.ledger.subject, utterances, is_corpus=is_corpus
    )
    return dict(table.get("text", {}))


def _in_mocha_symbols(label: str) -> str:
    """An ARPAbet label as MOCHA spells that phone."""
    plain = label.rstrip("012")
    return _MOCHA.get(label) or _MOCHA.get(plain) or plain.lower()
