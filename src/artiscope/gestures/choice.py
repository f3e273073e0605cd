"""Which articulator makes each consonant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from artiscope.ema.samples import Samples
from artiscope.ema.settings import Jaw
from artiscope.ema.signals import Signals
from artiscope.english import suggestion
from artiscope.errors import ArtiscopeError
from artiscope.gestures.constrictions import LIP_APERTURE, Constriction
from artiscope.gestures.names import ORAL, VELIC
from artiscope.phonetics import anatomy, consonants
from artiscope.phonetics.channels import Channel, names_of, sensors_of
from artiscope.phonetics.kinds import CONSONANT, VOWEL, symbols_of_phones
from artiscope.roles.estimation import estimate
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.settings import RoleSettings

ROLE_THRESHOLD = 1.7
UNKNOWN = "not known as a consonant or a vowel"
BY_CONFIG = "the config"
_NO_SENSOR = "there is no sensor near its place"
BY_LIPS = "it is made with both lips"
BY_TABLE = "the phone table"
BY_PLACE = "its place"
BY_ROLES = "the roles"
# A channel in other units is taken to move as far as a tongue sensor does, whose standard deviation is about this.
_USUAL_SD_MM = 3.0


@dataclass(frozen=True)
class Chooser:
    signals: Signals
    samples: Samples
    speech: pd.DataFrame  # all labelled speech tokens of the recordings in use
    kinds: pd.Series  # as from `kinds_of_phones`
    phones: pd.DataFrame  # the phone table
    method: RoleSettings
    articulators: dict[str, str]  # the config's
    jaw: Jaw | None
    columns: list[str]  # the channels that are not in mm

    def constrictions(self) -> Iterator[Constriction]:
        """One for each label that is no vowel, and a second for a nasal."""
        table = self.phones.reindex(columns=["phone", "class", "critical"]).set_index("phone")
        symbols = symbols_of_phones(self.phones, self.kinds.index)
        spelt = consonants.consonants_of(symbols)
        for phone, row in table.reindex(self._means.index).astype(object).fillna("").iterrows():
            if self.kinds[phone] != CONSONANT and phone not in self.articulators:
                yield from [Constriction(phone, "", UNKNOWN)] if self.kinds[phone] == "" else []
                continue
            consonant = spelt[symbols[phone]]
            yield (oral := self._oral(phone, consonant.place, row.critical.split()))
            velum = self._sensor(anatomy.VELUM)
            if (row["class"] == "nasal" or consonant.is_nasal) and velum not in ("", oral.articulator):
                yield self._along(phone, velum, "it is a nasal", VELIC)

    def named(self, phone: str, wanted: str, reason: str) -> Constriction | None:
        """The phone's constriction by a sensor, a channel or the lips, if this speaker has it."""
        if name := self._named(wanted):
            return self._along(phone, name, reason)
        return self._between_lips(phone, reason) if wanted.upper() == LIP_APERTURE and all(self._lips) else None

    def by_roles(self, phone: str) -> Constriction:
        """That of the phone's first critical articulator that can make one."""
        found = self._first_of(phone, self._critical.get(phone, "").split(), BY_ROLES)
        why_not = "no articulator is critical for it" if phone in self._critical else "it has no roles"
        return found or Constriction(phone, "", why_not)

    def _oral(self, phone: str, place: str, expected: list[str]) -> Constriction:
        if wanted := self.articulators.get(phone):
            return self._from_config(phone, wanted)
        if place == consonants.GLOTTAL:
            return Constriction(phone, "", "it is made in the larynx")
        if place in (consonants.BILABIAL, consonants.LABIAL_VELAR) and all(self._lips):
            return self._between_lips(phone, BY_LIPS)
        by_table = [self._named(Channel.named(channel).sensor or channel) for channel in expected]
        by_place = self._sensors_of_places.get(place, "")
        needs_the_lips = place in (consonants.BILABIAL, consonants.LABIODENTAL)
        # Without usual names, any sensor may be the one that is needed.
        is_lacking = bool(place) and not by_place and self._has_usual_names
        if is_lacking and needs_the_lips:
            return Constriction(phone, "", _NO_SENSOR)
        if found := self._first_of(phone, by_table, BY_TABLE) or self._first_of(phone, [by_place], BY_PLACE):
            return found
        return Constriction(phone, "", _NO_SENSOR) if is_lacking else self.by_roles(phone)

    def _from_config(self, phone: str, wanted: str) -> Constriction:
        if found := self.named(phone, wanted, BY_CONFIG):
            return found
        if not (anatomy.is_articulator(wanted) or wanted.upper() == LIP_APERTURE):
            hint = suggestion(wanted, [*self._sensors, *names_of(self.signals.channels)])
            raise ArtiscopeError(f"`gestures.articulators` has '{wanted}', which is no sensor or channel. {hint}")
        return Constriction(phone, "", f"this speaker has no {wanted}, which the config names")

    def _first_of(self, phone: str, names: list[str], reason: str) -> Constriction | None:
        name = next(filter(self._can_constrict, names), "")
        # The upper lip hardly moves by itself.
        if name == self._lips[0] and all(self._lips):
            return self._between_lips(phone, reason)
        return self._along(phone, name, reason) if name else None

    def _along(self, phone: str, name: str, reason: str, kind: str = ORAL) -> Constriction:
        """A sensor or channel, in the direction from the vowels to the phone."""
        channels = [each.name for each in self.signals.channels if name in (each.sensor, each.name)]
        shift = (self._means.loc[phone] - self._vowels)[channels]
        direction = shift / max(np.linalg.norm(shift), 1e-12)
        mm = self._positions[name].std() / _USUAL_SD_MM if name in self.columns else 1.0
        return Constriction(phone, name, reason, kind, direction.to_dict(), mm=mm)

    def _between_lips(self, phone: str, reason: str) -> Constriction:
        upper, lower = self._lips
        line = []
        for axis in [channel.axis for channel in self.signals.channels if channel.sensor == upper]:
            weights = {upper + axis: 1.0, lower + axis: -1.0}
            if self.jaw:
                # The lips' real places count, so the jaw is put back.
                moved = map(self._named, self.jaw.remove_from)
                weights[self._named(self.jaw.sensor) + axis] = sum(weights.get(each + axis, 0) for each in moved)
            line.append(weights)
        return Constriction(phone, LIP_APERTURE, reason, line=line)

    @cached_property
    def _sensors_of_places(self) -> dict[str, str]:
        tongue = anatomy.tongue_parts({sensor: self._vowels[sensor + "x"] for sensor in self._sensors})
        lower_lip = self._lips[1]
        return {
            consonants.BILABIAL: lower_lip,
            consonants.LABIAL_VELAR: lower_lip or tongue.dorsum,
            consonants.LABIODENTAL: lower_lip,
            consonants.CORONAL: tongue.tip,
            consonants.PALATAL: tongue.body,
            consonants.DORSAL: tongue.dorsum,
        }

    @cached_property
    def _positions(self) -> pd.DataFrame:
        return pd.DataFrame(self.signals.at(self.speech, 0.5), self.speech.phone, names_of(self.signals.channels))

    @cached_property
    def _means(self) -> pd.DataFrame:
        means = self._positions.groupby(level=0, sort=False).mean().dropna()
        return means.loc[
            [phone for phone in dict.fromkeys([*self.samples.phones, *means.index]) if phone in means.index]
        ]

    @cached_property
    def _vowels(self) -> pd.Series:
        """Their mean. Where none is labelled, that of the speech stands in."""
        vowels = self._positions[self._positions.index.map(self.kinds) == VOWEL].dropna()
        speech = self.samples.pool if len(self.samples.pool) else self.samples.positions
        return vowels.mean() if len(vowels) else pd.Series(speech.mean(axis=0), vowels.columns)

    @cached_property
    def _critical(self) -> pd.Series:
        """In 2D, since the 1D roles often begin with the jaw, or are empty for [t]."""
        return greedy_lists(estimate(self.samples, 2 if self._sensors else 1, self.method), ROLE_THRESHOLD)

    @property
    def _sensors(self) -> list[str]:
        return sensors_of(self.signals.channels)

    @cached_property
    def _lips(self) -> tuple[str, str]:
        return self._sensor(anatomy.UPPER_LIP), self._sensor(anatomy.LOWER_LIP)

    @property
    def _has_usual_names(self) -> bool:
        return bool(self._sensors) and all(map(anatomy.is_articulator, self._sensors))

    def _sensor(self, pattern: str) -> str:
        """The sensor of that name, or else the channel."""
        names = [*self._sensors, *names_of(self.signals.channels)]
        return next((name for name in names if re.fullmatch(pattern, name, re.IGNORECASE)), "")

    def _named(self, name: str) -> str:
        return self._sensor(re.escape(name))

    def _can_constrict(self, name: str) -> bool:
        return bool(name) and not re.fullmatch(f"{anatomy.JAW}|{anatomy.VELUM}", name, re.IGNORECASE)


def signal_table(constrictions: list[Constriction], signals: Signals) -> pd.DataFrame:
    """A row for each. The direction is empty unless the signal is a sensor's or a coordinate's."""
    axes = {channel.name: channel.axis for channel in signals.channels}
    rows = [
        {"phone": each.phone, "articulator": each.articulator, "kind": each.kind, "chosen_by": each.chosen_by}
        | {axes[name]: weight for name, weight in each.weights.items()}
        for each in constrictions
    ]
    return pd.DataFrame(rows, columns=["phone", "articulator", "kind", "x", "y", "z", "chosen_by"])
