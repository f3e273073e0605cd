"""Formants of vowel tokens, with a ceiling chosen for each speaker, and stray tokens measured again."""

import math
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext

import numpy as np
import pandas as pd

from artiscope.acoustics.burg import MEASURED, Excerpt, track_columns
from artiscope.acoustics.sound import Sound, opened_sound
from artiscope.distributions.spread import SD_PER_MAD
from artiscope.english import counted
from artiscope.formats.audio import AudioSource
from artiscope.support.provenance import Step

NEAR_THE_ENDS = (0.2, 0.8)
FORMANT_COLUMNS = [*MEASURED, *track_columns(NEAR_THE_ENDS)]
FORMANT_COLUMNS += ["ceiling", "formant_note"]
CEILINGS = (4500, 5000, 5500, 6000, 6500, 7000, 7500, 8000)
MEASURED_AGAIN = "measured again"
FAR_FROM_ITS_VOWEL = "far from its vowel"
OUTSIDE = "outside the recording"
# Below these, in Hz, a recording may have lost the formant itself, and the analysis would give another in its place.
LEAST_EDGE = {"f1": 2900, "f2": 2900, "f3": 3800}
TOO_NARROW = f"the sound ends below {LEAST_EDGE['f2']} Hz"
# A token is far if its F1 or F2 is off its vowel's median by both of these.
FAR_RATIO = 1.25
FAR_DEVIATIONS = 3
_FEWEST_TO_JUDGE_BY = 3
_MOST_TRIED = 100
_MOST_OPEN = 100
_MOST_OPEN_SECONDS = 300
_AS_SHARP = 0.1  # a log ratio of bandwidths: 10%
REMEASURING = Step("stray formants measured again")


def measure_formants(
    vowels: pd.DataFrame,
    sources: Mapping[str, AudioSource],
    ceiling: int | None = None,
    points: Sequence[float] = NEAR_THE_ENDS,
) -> pd.DataFrame:
    """`FORMANT_COLUMNS`, and the tracks at further `points`, in Hz. A `ceiling` that is given holds for all tokens.

    `vowels` has speaker, utterance, phone, start and end.
    """
    tables = [_of_speaker(own, sources, ceiling, points) for _, own in vowels.groupby("speaker")]
    columns = list(dict.fromkeys([*FORMANT_COLUMNS, *track_columns(points), "edge"]))
    table = (pd.concat(tables) if tables else pd.DataFrame()).reindex(vowels.index, columns=columns)
    for formant, least in LEAST_EDGE.items():
        table.loc[table.edge < least, table.columns.str.startswith(formant)] = np.nan
    notes = np.select([table.edge.isna(), table.edge < LEAST_EDGE["f2"]], [OUTSIDE, TOO_NARROW], table.formant_note)
    return table.drop(columns="edge").assign(formant_note=notes)


def _of_speaker(
    vowels: pd.DataFrame, sources: Mapping[str, AudioSource], ceiling: int | None, points: Sequence[float]
) -> pd.DataFrame:
    candidates = (ceiling,) if ceiling else CEILINGS
    tried = vowels.iloc[:: math.ceil(len(vowels) / _MOST_TRIED)]
    with _Recordings(sources) as recordings:
        chosen = ceiling or _best_ceiling(recordings.measured(tried, candidates), vowels.phone)
        table = recordings.measured(vowels, (chosen,), points).set_index("row").assign(formant_note="")
        usual = _Usual(table, vowels.phone)
        far = table.index[usual.are_far(table)]
        table.loc[far, "formant_note"] = FAR_FROM_ITS_VOWEL
        if ceiling or far.empty:
            return table
        REMEASURING.take()
        again = recordings.measured(vowels.loc[far], candidates).set_index("row")
        # Nearness alone would pull a token that was really said differently towards its label.
        is_sharper = again.blur.to_numpy() < again.blur[again.ceiling == chosen].reindex(again.index).to_numpy()
        better = again[is_sharper & ~usual.are_far(again)].sort_values("blur").groupby("row").head(1)
        for other, own in better.groupby("ceiling"):
            mended = recordings.measured(vowels.loc[own.index], (int(other),), points).set_index("row")
            table.loc[mended.index] = mended.assign(formant_note=MEASURED_AGAIN)
    return table


class _Recordings(ExitStack):
    """One speaker's. They are read three times, so the first few stay open."""

    def __init__(self, sources: Mapping[str, AudioSource]) -> None:
        super().__init__()
        self._sources = sources
        self._open: dict[str, Sound] = {}

    def measured(self, tokens: pd.DataFrame, ceilings: Sequence[int], points: Sequence[float] = ()) -> pd.DataFrame:
        """A row for each ceiling and each token that lies in its recording."""
        rows = []
        for utterance, own in tokens.groupby("utterance", sort=False):
            with self._sound(utterance) as sound:
                for row, start, end in zip(own.index, own.start, own.end, strict=True):
                    if excerpt := Excerpt.of(sound, start, end, points):
                        rows += [np.array([row, each, sound.edge, *excerpt.measure(each)]) for each in ceilings]
        columns = ["row", "ceiling", "edge", "blur", *MEASURED, *track_columns(points)]
        return pd.DataFrame(np.reshape(rows, (-1, len(columns))), columns=columns).astype({"row": int})

    def _sound(self, utterance: str) -> AbstractContextManager[Sound]:
        is_full = (
            len(self._open) >= _MOST_OPEN or sum(each.seconds for each in self._open.values()) > _MOST_OPEN_SECONDS
        )
        if utterance not in self._open and is_full:
            return opened_sound(*self._sources[utterance])
        if utterance not in self._open:
            self._open[utterance] = self.enter_context(opened_sound(*self._sources[utterance]))
        return nullcontext(self._open[utterance])


def withheld_sentence(formants: pd.DataFrame) -> str:
    """Why vowels have no formants; empty if all have them."""
    counts = formants.formant_note[formants.formant_note.isin([OUTSIDE, TOO_NARROW])].value_counts()
    causes = "; ".join(f"{counted(count, 'vowel token')} ({cause})" for cause, count in counts.items())
    return f"No formants are given for {causes}." if causes else ""


def far_tokens_sentence(formants: pd.DataFrame) -> str:
    """What was done about tokens that lie far from their vowel; empty if none does."""
    again = (formants.formant_note == MEASURED_AGAIN).sum()
    far = (formants.formant_note == FAR_FROM_ITS_VOWEL).sum()
    text = (
        f"Of {counted(formants.ceiling.count(), 'vowel token')}, {again + far:,} had formants far from the speaker's "
        f"others of that vowel. Another ceiling mended {again:,}; {far:,} are only marked, in `formant_note`."
    )
    return text if again + far else ""


def _best_ceiling(tried: pd.DataFrame, phones: pd.Series) -> int:
    """Of those that give sharp formants, the one under which each vowel's tokens are most alike.

    Under too low a ceiling a false formant appears, and under too high a one two merge. Either is wide.
    """
    if tried.empty:
        return CEILINGS[0]
    logs = np.log(tried[["f1", "f2"]])
    centres = logs.groupby([tried.ceiling, tried.row.map(phones)]).transform("median")
    scatter = (logs - centres).abs().sum(axis=1)
    ceilings = tried.assign(scatter=scatter).groupby("ceiling")[["scatter", "blur"]].mean()
    sharp = ceilings[ceilings.blur <= ceilings.blur.min() + _AS_SHARP]
    return int(sharp.sort_values(["scatter", "blur"]).index[0])


class _Usual:
    """Where a speaker's tokens of each vowel lie, and how far they stray, on the logarithms of F1 and F2."""

    def __init__(self, table: pd.DataFrame, phones: pd.Series) -> None:
        logs = np.log(table[["f1", "f2"]])
        phones = phones[logs.index]
        self._centres = logs.groupby(phones).transform("median")
        deviations = SD_PER_MAD * (logs - self._centres).abs().groupby(phones).transform("median")
        can_judge = logs.groupby(phones).transform("count") >= _FEWEST_TO_JUDGE_BY
        self._limits = (FAR_DEVIATIONS * deviations).clip(lower=np.log(FAR_RATIO)).where(can_judge, np.inf)

    def are_far(self, table: pd.DataFrame) -> np.ndarray:
        """For each row, which is indexed by its token. One that lacks a formant is far."""
        offsets = np.log(table[["f1", "f2"]].to_numpy()) - self._centres.loc[table.index].to_numpy()
        return ~(np.abs(offsets) <= self._limits.loc[table.index].to_numpy()).all(axis=1)
