"""The workflow's study under other choices of the earlier stages: the filter, drift correction and the landmarks."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from artiscope.ema.analysis import FRAMES, PLACEMENT, QUALITY, RECORDED_SIGNALS
from artiscope.ema.cleaning import without_faults
from artiscope.ema.derivation import with_derived
from artiscope.ema.frames import Frames
from artiscope.ema.placement.fitting import Placement
from artiscope.ema.settings import SamplingSettings, Smoothing
from artiscope.ema.signals import Signals
from artiscope.gestures.measuring import Speech, measure_gestures
from artiscope.gestures.names import MVIEW
from artiscope.gestures.settings import GestureSettings
from artiscope.roles.settings import RoleSettings
from artiscope.studies.comparisons.reading import Found, tracks_of, with_found
from artiscope.studies.comparisons.robustness import CORRECTABLE
from artiscope.studies.comparisons.study import Study
from artiscope.studies.comparisons.values import LANDMARKS, SAMPLED, TRACKS
from artiscope.studies.sensitivity.changes import drift_change, filter_change, filtered, placed
from artiscope.support.results import Results

THRESHOLD_FACTORS = (0.5, 1.5)


class SpeakerChoices(NamedTuple):
    sampling: SamplingSettings
    method: RoleSettings
    landmarks: str | None

    @classmethod
    def of(cls, sampling: dict[str, Any], method: dict[str, Any], landmarks: str | None) -> "SpeakerChoices":
        """From a rule's parameters."""
        return cls(SamplingSettings(**sampling), RoleSettings(**method), landmarks)


@dataclass(frozen=True)
class Stages:
    results: Results
    study: Study  # without the gestures
    found: Found
    speakers: dict[str, SpeakerChoices]
    smoothing: Smoothing
    settings: GestureSettings

    def other_studies(self, sources: Collection[str]) -> Iterator[tuple[str, Study]]:
        """Only for the changes that matter to measures of those `sources`."""
        if not {SAMPLED, TRACKS, LANDMARKS}.isdisjoint(sources):
            tracks = tracks_of(
                lambda name: self._slower(Signals.load(self.results.path(RECORDED_SIGNALS, speaker=name)))
            )
            study = replace(self.study, tracks=tracks)
            found = self._found(self.settings, self._slower) if LANDMARKS in sources else self.found
            yield filter_change(self.smoothing), with_found(replace(study, positions=self._sampled(study)), found)
        if CORRECTABLE in sources and not all(each.sampling.drift_correction for each in self.speakers.values()):
            corrected = self._sampled(replace(self.study, tracks=tracks_of(self._corrected)))
            study = replace(self.study, drift=(self.study.positions - corrected).fillna(0))
            yield drift_change(is_on=True), with_found(study, self.found)
        if LANDMARKS in sources:
            for change, update in self._other_landmarks().items():
                yield change, with_found(self.study, self._found(self.settings.model_copy(update=update)))

    def _other_landmarks(self) -> dict[str, dict[str, Any]]:
        thresholds = [factor * self.settings.threshold for factor in THRESHOLD_FACTORS]
        definition = "projection" if self.settings.definition == MVIEW else MVIEW
        changes: dict[str, dict[str, Any]] = {f"threshold {each:.3g}": {"threshold": each} for each in thresholds}
        return changes | {f"definition {definition}": {"definition": definition}}

    def _slower(self, signals: Signals) -> Signals:
        return filtered(signals, self.smoothing)

    def _corrected(self, name: str) -> Signals:
        own = self.results.within(speaker=name)
        frames = without_faults(Frames.load(own.path(FRAMES)), own.table(QUALITY).itertuples())
        signals = placed(frames, Placement.load(own.path(PLACEMENT)), corrects_drift=True)
        return with_derived(signals, self.speakers[name].sampling)

    def _sampled(self, study: Study) -> pd.DataFrame:
        """The study's tracks at each speaker's sampling point."""
        tokens = study.tokens
        points = tokens.speaker.map({name: each.sampling.sampling_point for name, each in self.speakers.items()})
        times = tokens.start + points * (tokens.end - tokens.start)
        return study.read(tokens, times, list(study.positions)).where(study.positions.notna())

    def _found(
        self, settings: GestureSettings, change: Callable[[Signals], Signals] = lambda signals: signals
    ) -> Found:
        found = {}
        for name, (sampling, method, landmarks) in self.speakers.items():
            speech = Speech.load(self.results.within(speaker=name))
            speech = speech._replace(signals=change(speech.signals))
            measured = measure_gestures(speech, settings, method, sampling.jaw, landmarks)
            found[name] = measured.gestures, measured.lags
        return found
