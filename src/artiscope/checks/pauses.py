"""Is any label that is taken for a phone really a pause? Every aligner has its own marks, so no list is complete."""

import re

import numpy as np
import pandas as pd

from artiscope.checks.session import Session
from artiscope.checks.verdicts import Verdict, plain
from artiscope.checks.wording import named, yaml_list
from artiscope.phonetics.vowels import vowels_among

FEWEST_TOKENS = 5
LONG = 2.0  # times the usual phone's duration
_LONG_AT_AN_END = 1.5
_IRREGULAR = 0.35  # the standard deviation of log durations
_EDGE_SECONDS = 0.05
_OFTEN = 0.5
_NEAR_REST = 0.5
# As phones are spelt: one or two letters, perhaps with marks of stress, length or the like.
_LETTERS = re.compile(r"[ˈˌ]?(@@?|[^\W\d_]{1,2})[\u02b0-\u036f:012]*")


def check_pauses(session: Session, stated_phones: set[str]) -> Verdict:
    """The `stated_phones` are those that the config or a phone table calls phones."""
    if len(session.speech) < 2 * FEWEST_TOKENS:
        return Verdict("pauses", "not checked", "There are too few tokens to look for pause marks among the phones.")
    labels = _behaviour(session)
    is_long = labels.length >= LONG
    # A phone that is most of the speech opens and closes recordings by chance.
    opens = labels.opens - labels.inner_share >= _OFTEN
    closes = labels.closes - labels.inner_share >= _OFTEN
    # Recordings that are trimmed to a carrier phrase open with one phone, and close with another that may be long.
    at_both_ends = opens & closes
    at_one_end = opens | (closes & (labels.opens.sum() < _OFTEN))
    clearly_at_rest = labels.from_rest < _NEAR_REST * labels.from_speech
    # A word list's central vowel may be long and near the resting posture too, but its durations are regular.
    near_rest = (labels.from_rest < labels.from_speech.clip(_NEAR_REST)) & (labels.irregularity > _IRREGULAR)
    is_pause = at_both_ends | (at_one_end & (labels.length >= _LONG_AT_AN_END))
    # Takes that are trimmed to a word such as /aCa/ or /bVb/ have a phone at both ends.
    is_letter = np.array([bool(_LETTERS.fullmatch(label)) for label in labels.index])
    is_pause &= ~(is_letter & (labels.length < _LONG_AT_AN_END))
    is_pause |= is_long & (clearly_at_rest | near_rest)
    is_pause &= ~(is_letter & labels.index.isin(vowels_among(labels.index)))
    is_pause &= (labels.tokens >= FEWEST_TOKENS) & ~labels.index.isin(stated_phones)

    evidence = {"labels": list(labels.index), "is_pause": is_pause.tolist(), "long": LONG}
    evidence |= {name: plain(labels[name]) for name in ("length", "opens", "closes", "from_rest")}
    if not is_pause.any():
        return Verdict(
            "pauses", "passed", "No label that is taken for a phone behaves like a pause.", evidence=evidence
        )
    pauses = list(labels.index[is_pause])
    stretches = np.unique(session.speech.stretch[session.speech.phone.isin(pauses)])
    signs = "; ".join(_signs(label, labels.loc[label]) for label in pauses)
    summary = f"Labels that would count as phones behave like pauses, in {named(session, stretches)}: {signs}."
    fix = f"add:  silence: {yaml_list(pauses)}\n  If they are phones, add:  speech: {yaml_list(pauses)}"
    return Verdict("pauses", "stop", summary, fix, evidence)


def _behaviour(session: Session) -> pd.DataFrame:
    """One row for each label. Distances are root mean squares over the channels, in standard deviations of speech."""
    speech = session.speech
    takes = speech.take_number.to_numpy()
    durations = (speech.end - speech.start).groupby(speech.phone).median()
    opens = speech.start < session.first_times[takes] + _EDGE_SECONDS
    closes = speech.end > (session.first_times + session.durations)[takes] - _EDGE_SECONDS
    take_count = len(np.unique(takes))

    centre = session.speech_values.mean(axis=0)
    spread = session.speech_values.std(axis=0).clip(1e-12)
    means = pd.DataFrame((session.speech_values - centre) / spread).groupby(speech.phone.to_numpy()).mean()
    silent = session.tokens[session.tokens.kind == "silence"]
    at_rest = pd.DataFrame((session.at(silent.take_number.to_numpy(), silent.time.to_numpy()) - centre) / spread).mean()

    def share_of_takes(is_at_edge: pd.Series) -> pd.Series:
        enough = take_count >= FEWEST_TOKENS
        return speech[is_at_edge].groupby("phone").take_number.nunique() / take_count * enough

    table = pd.DataFrame(
        {
            "tokens": speech.phone.value_counts(),
            "length": durations / (speech.end - speech.start).median(),
            "irregularity": np.log(speech.end - speech.start).groupby(speech.phone).std(),
            "opens": share_of_takes(opens),
            "closes": share_of_takes(closes),
            "inner_share": speech.phone[~opens & ~closes].value_counts(normalize=True),
            "from_speech": np.sqrt((means**2).mean(axis=1)),
            # Where only targets are labelled, the rest of the recording is no pause.
            "from_rest": np.sqrt(((means - at_rest) ** 2).mean(axis=1)) if session.is_labelled_throughout else np.nan,
        }
    )
    return table.fillna({"opens": 0, "closes": 0, "inner_share": 0})


def _signs(label: str, row: pd.Series) -> str:
    signs = [f"lasts {row.length:.1f} times as long as the usual phone"] if row.length >= _LONG_AT_AN_END else []
    if max(row.opens, row.closes) >= _OFTEN:
        signs.append(f"opens {row.opens:.0%} and closes {row.closes:.0%} of the recordings")
    else:
        signs.append("has the posture of the pauses")
    return f"'{label}' {' and '.join(signs)}"
