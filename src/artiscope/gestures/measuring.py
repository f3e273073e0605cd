"""One speaker's gestures, from the signals to the tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from artiscope.corpus.analysis import PHONE_SET, TOKENS, of_speaker
from artiscope.ema.analysis import ALL_SAMPLES, SAMPLES, SAMPLING, SIGNALS
from artiscope.ema.samples import Samples
from artiscope.ema.settings import Jaw
from artiscope.ema.signals import Signals
from artiscope.ema.timeline import FRAME_RATE
from artiscope.gestures.choice import Chooser, signal_table
from artiscope.gestures.constrictions import Constriction
from artiscope.gestures.corrections import Corrector
from artiscope.gestures.finding import find_gestures, with_neighbours
from artiscope.gestures.measures import lag_table, with_measures
from artiscope.gestures.onsets import onset_table
from artiscope.gestures.settings import GestureSettings
from artiscope.phonetics.kinds import kinds_of_phones
from artiscope.roles.settings import RoleSettings
from artiscope.support.results import Results

EXAMPLES = 20
_EXAMPLE_LAGS = np.arange(-30, 31) / FRAME_RATE


class Speech(NamedTuple):
    """What the earlier stages give."""

    signals: Signals
    samples: Samples  # for the roles
    analysed: np.ndarray  # the names of the tokens to measure
    segments: pd.DataFrame
    phones: pd.DataFrame
    sampling: dict[str, Any]

    @classmethod
    def load(cls, results: Results) -> "Speech":
        """From the results of one speaker."""
        return cls(
            Signals.load(results.path(SIGNALS)),
            Samples.load(results.path(SAMPLES)),
            Samples.load(results.path(ALL_SAMPLES)).tokens,
            results.table(of_speaker(TOKENS)),
            results.table(of_speaker(PHONE_SET)),
            results.json(SAMPLING),
        )


class Measured(NamedTuple):
    constrictions: list[Constriction]
    signals: pd.DataFrame
    gestures: pd.DataFrame
    lags: pd.DataFrame
    onsets: pd.DataFrame


def measure_gestures(
    speech: Speech, settings: GestureSettings, method: RoleSettings, jaw: Jaw | None, landmarks: str | None
) -> Measured:
    """`landmarks` is the folder of the user's corrections."""
    signals = speech.signals
    throughout = speech.sampling["is_labelled_throughout"]
    in_use = speech.segments[speech.segments.utterance.isin(signals.utterances)]
    tokens = with_neighbours(in_use, is_labelled_throughout=throughout)
    kinds = kinds_of_phones(speech.phones, tokens, is_labelled_throughout=throughout)
    articulators = _by_label(settings.articulators, speech.phones)
    chooser = Chooser(
        signals, speech.samples, tokens, kinds, speech.phones, method, articulators, jaw, speech.sampling["columns"]
    )
    constrictions = list(chooser.constrictions())

    # A neighbour that is not analysed still has a gesture, which a lag may need.
    of_consonants = [each for each in constrictions if kinds[each.phone] or each.articulator]
    everything = find_gestures(signals, tokens, of_consonants, settings).assign(corrected=False)
    shown = [each for each in constrictions if each.phone in speech.samples.phones]
    analysed = set(speech.analysed.tolist())
    if landmarks is not None:
        everything, further = Corrector(chooser, constrictions, analysed).corrected(everything, landmarks)
        constrictions += further
    gestures = everything[everything.token.isin(analysed)].reset_index(drop=True)
    lags = lag_table(everything, tokens)
    onsets = onset_table(in_use, kinds, everything)
    return Measured(
        constrictions=constrictions,
        signals=signal_table(shown, signals),
        gestures=with_measures(gestures, constrictions, signals, settings),
        lags=lags[lags.token.isin(analysed)],
        onsets=onsets[onsets.token.isin(analysed)],
    )


def _by_label(articulators: dict[str, str], phones: pd.DataFrame) -> dict[str, str]:
    """The config may name a phone by its IPA symbol too."""
    symbols = set(articulators) - set(phones.phone)
    return {row.phone: articulators[row.ipa] for row in phones.itertuples() if row.ipa in symbols} | articulators


def example_traces(measured: Measured, signals: Signals, seed: int) -> pd.DataFrame:
    """The signal about the midpoint, for gestures drawn at random from those with a usable half."""
    usable = measured.gestures[measured.gestures.maximum.notna()]
    drawn = usable.sample(min(EXAMPLES, len(usable)), random_state=seed)
    constrictions = {(each.phone, each.articulator): each for each in measured.constrictions}
    rows = []
    for gesture in drawn.itertuples():
        times = round((gesture.start + gesture.end) / 2, 2) + _EXAMPLE_LAGS
        signal = constrictions[gesture.phone, gesture.articulator].signal(signals)[:, None]
        values = signals.read(signal, np.full(len(times), signals.utterances.index(gesture.utterance)), times)[0]
        rows += [(gesture.token, gesture.kind, *point) for point in zip(times, values[:, 0], strict=True)]
    return pd.DataFrame(rows, columns=["token", "kind", "time", "signal"])


def track_tables(signals: Signals) -> Iterator[pd.DataFrame]:
    """A table of each recording's frames."""
    for take, name in enumerate(signals.utterances):
        table = pd.DataFrame(signals.values[signals.span(take)], columns=[each.name for each in signals.channels])
        table.insert(0, "time", (signals.first_frames[take] + table.index) / FRAME_RATE, allow_duplicates=True)
        table.insert(0, "utterance", name)
        yield table
