"""Tokens scored by continuums that were trained elsewhere."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from artiscope.acoustics.burg import TRACK_POINTS, track_column
from artiscope.acoustics.front_end import frame_count
from artiscope.acoustics.sound import opened_sound
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.token_scores import middle_frames
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.audio import AudioSource
from artiscope.support.progress import Progress


def score_tokens(
    tokens: pd.DataFrame, sources: Mapping[str, AudioSource], continuums: Continuums, traced: Collection[int] = ()
) -> pd.DataFrame:
    """Each token's scores, or the `reason` why it has none. The rows in `traced` get their tracks too."""
    reasons = pd.Series("outside the audio", tokens.index)
    tables = []
    progress = Progress(tokens.utterance.nunique(), "Scores", "recordings")
    is_traced = pd.Series(tokens.index.isin(traced), tokens.index)
    for name, own in tokens.groupby("utterance", sort=False):
        try:
            if name not in sources:
                raise FileError(name, "it has no audio", "Add one WAV or FLAC file of the same stem.")
            tables.append(_of_recording(own, own[is_traced[own.index]], sources[name], continuums))
            reasons[tables[-1].index] = ""
        except FileError as error:
            reasons[own.index] = error.reason
        progress.advance(1)
    if (reasons != "").all():
        raise ArtiscopeError(f"There is `scored_by`, but no audio can be scored. {reasons.iloc[0]}")
    return pd.concat(tables).reindex(tokens.index).assign(reason=reasons)


def _of_recording(
    tokens: pd.DataFrame, traced: pd.DataFrame, source: AudioSource, continuums: Continuums
) -> pd.DataFrame:
    times = {point: traced.start + point * (traced.end - traced.start) for point in TRACK_POINTS if len(traced)}
    instants = {point: pd.DataFrame({"start": time, "end": time}) for point, time in times.items()}
    with opened_sound(*source) as sound:
        continuums.require_audible(sound, source.path)
        frames = [middle_frames(each, frame_count(sound.length)) for each in (tokens, *instants.values())]
        outputs = continuums.outputs(sound, np.concatenate(frames))
    tracks = {
        track_column(name, point): scores
        for point, own in instants.items()
        for name, scores in continuums.token_scores(own, outputs).filter(regex="_score$").items()
    }
    return continuums.token_scores(tokens, outputs).join(pd.DataFrame(tracks))
