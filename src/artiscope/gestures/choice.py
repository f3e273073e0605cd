"""Which labels are consonants, and which articulator makes each."""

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
from artiscope.phonetics.vowels import VOWEL_CLASSES, vowels_among
from artiscope.roles.estimation import estimate
from artiscope.roles.role_table import greedy_lists
from artiscope.roles.settings import RoleSettings

ROLE_THRESHOLD = 1.7
UNKNOWN = "not known as a consonant or a vowel"
# A channel in other units is taken to move as far as a tongue sensor does, whose standard deviation is about this.
_USUAL_SD_MM = 3.0
_LEAST_KNOWN = 0.8


def kinds_of_phones(phones: pd.DataFrame, speech: pd.DataFrame, *, is_labelled_throughout: bool) -> pd.Series:
    """For each label of the `speech` tokens: "vowel", "consonant", or empty if nothing shows which."""
    table = phones.set_index("phone").reindex(speech.phone.unique()).astype(object).fillna("")
    symbols = table.ipa.where(table.ipa != "", table.index)
    is_code = symbols.str.fullmatch(r"\d\d+")
    by_spelling = [
        symbols.isin(vowels_among(symbols)) & ~is_code,
        symbols.map(consonants.is_spelt_as_consonant) & ~is_code,
    ]
    guessed = pd.Series(np.select(by_spelling, ["vowel", "consonant"], ""), table.index)
    # The IPA's y is a vowel, but a set that spells as English does has it for [j].
    if "y" in guessed and not {"sh", "th", "ch", "ng"}.isdisjoint(symbols) and "j" not in set(symbols):
        guessed["y"] = "consonant"
    # Running speech has both kinds, so labels that show only one are some other code.
    has_both = {"vowel", "consonant"} <= set(guessed)
    if (speech.phone.map(guessed) != "").mean() < _LEAST_KNOWN or (is_labelled_throughout and not has_both):
        guessed[:] = ""
    stated = np.where(table["class"].isin(VOWEL_CLASSES), "vowel", "consonant")
    return guessed.where(table["class"] == "", stated)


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
        table = self.phones.reindex(columns=["phone", "ipa", "class", "critical"]).set_index("phone")
        for phone, row in table.reindex(self._means.index).astype(object).fillna("").iterrows():
            symbol = row.ipa or phone
            if self.kinds[phone] != "consonant" and phone not in self.articulators:
                yield from [Constriction(phone, "", UNKNOWN)] if self.kinds[phone] == "" else []
                continue
            yield (oral := self._oral(phone, symbol, row.critical.split()))
            velum = self._sensor(anatomy.VELUM)
            is_nasal = row["class"] == "nasal" or consonants.is_nasal(symbol)
            if is_nasal and velum not in ("", oral.articulator):
                yield self._along(phone, velum, "it is a nasal", VELIC)

    def _oral(self, phone: str, symbol: str, expected: list[str]) -> Constriction:
        lips = [self._sensor(anatomy.UPPER_LIP), self._sensor(anatomy.LOWER_LIP)]
        if wanted := self.articulators.get(phone):
            if name := self._named(wanted):
                return self._along(phone, name, "the config")
            if wanted.upper() == LIP_APERTURE and all(lips):
                return self._between(phone, lips, "the config")
            if not (anatomy.is_articulator(wanted) or wanted.upper() == LIP_APERTURE):
                hint = suggestion(wanted, [*self._sensors, *names_of(self.signals.channels)])
                raise ArtiscopeError(f"`gestures.articulators` has '{wanted}', which is no sensor or channel. {hint}")
            return Constriction(phone, "", f"this speaker has no {wanted}, which the config names")
        if consonants.is_glottal(symbol):
            return Constriction(phone, "", "it is made in the larynx")
        if consonants.is_bilabial(symbol) and all(lips):
            return self._between(phone, lips, "it is made with both lips")
        if consonants.needs_the_lips(symbol) and not lips[1] and self._sensors and self._has_usual_names:
            return Constriction(phone, "", "there is no sensor on the lower lip")
        by_table = [self._named(Channel.named(channel).sensor or channel) for channel in expected]
        for reason, names in (("the phone table", by_table), ("the roles", self._critical.get(phone, "").split())):
            if name := next(filter(self._can_constrict, names), ""):
                # The upper lip hardly moves by itself.
                if name == lips[0] and lips[1]:
                    return self._between(phone, lips, reason)
                return self._along(phone, name, reason)
        is_searched = phone in self._critical
        return Constriction(phone, "", "no articulator is critical for it" if is_searched else "it has no roles")

    def _along(self, phone: str, name: str, reason: str, kind: str = ORAL) -> Constriction:
        """A sensor or channel, in the direction from the vowels to the phone."""
        channels = [each.name for each in self.signals.channels if name in (each.sensor, each.name)]
        shift = (self._means.loc[phone] - self._vowels)[channels]
        direction = shift / max(np.linalg.norm(shift), 1e-12)
        mm = self._positions[name].std() / _USUAL_SD_MM if name in self.columns else 1.0
        return Constriction(phone, name, reason, kind, direction.to_dict(), mm=mm)

    def _between(self, phone: str, lips: list[str], reason: str) -> Constriction:
        line = []
        for axis in [channel.axis for channel in self.signals.channels if channel.sensor == lips[0]]:
            weights = {lips[0] + axis: 1.0, lips[1] + axis: -1.0}
            if self.jaw:
                # The lips' real places count, so the jaw is put back.
                moved = map(self._named, self.jaw.remove_from)
                weights[self._named(self.jaw.sensor) + axis] = sum(weights.get(each + axis, 0) for each in moved)
            line.append(weights)
        return Constriction(phone, LIP_APERTURE, reason, line=line)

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
        vowels = self._positions[self._positions.index.map(self.kinds) == "vowel"].dropna()
        speech = self.samples.pool if len(self.samples.pool) else self.samples.positions
        return vowels.mean() if len(vowels) else pd.Series(speech.mean(axis=0), vowels.columns)

    @cached_property
    def _critical(self) -> pd.Series:
        """In 2D, since the 1D roles often begin with the jaw, or are empty for [t]."""
        return greedy_lists(estimate(self.samples, 2 if self._sensors else 1, self.method), ROLE_THRESHOLD)

    @property
    def _sensors(self) -> list[str]:
        return sensors_of(self.signals.channels)

    @property
    def _has_usual_names(self) -> bool:
        return all(map(anatomy.is_articulator, self._sensors))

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
