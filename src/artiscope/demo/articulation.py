"""A synthetic articulograph speaker whose critical articulators are planted."""

from pathlib import Path

import numpy as np
from scipy.interpolate import PchipInterpolator

from artiscope.demo import voices
from artiscope.formats.est import MOCHA_CHANNELS

# Each channel's resting position and spread, in mm.
REST = {
    "ULx": (-9, 1.0), "ULy": (3, 1.4), "LLx": (-10, 1.6), "LLy": (-19, 2.8), "LIx": (1, 0.8), "LIy": (-22, 1.5),
    "TTx": (17, 3.0), "TTy": (-9, 3.2), "TBx": (34, 2.8), "TBy": (-5, 3.0), "TDx": (50, 2.6), "TDy": (-7, 2.8),
    "Vx": (68, 1.2), "Vy": (4, 1.4),
}  # fmt: skip
_LINKS = {
    ("ULx", "LLx"): 0.5, ("ULy", "LLy"): -0.3, ("LLy", "LIy"): 0.5, ("LLx", "LIx"): 0.4, ("LIy", "TTy"): 0.3,
    ("TTx", "TBx"): 0.7, ("TBx", "TDx"): 0.7, ("TTx", "TDx"): 0.5, ("TTy", "TBy"): 0.3, ("TBy", "TDy"): 0.6,
    ("Vx", "Vy"): 0.6,
}  # fmt: skip
# The sign of each critical channel's shift.
_PLANTED: dict[str, dict[str, int]] = {
    "b": {"ULy": -1, "LLy": 1}, "d": {"TTy": 1}, "k": {"TDy": 1}, "g": {"TDy": 1},
    "m": {"ULy": -1, "LLy": 1, "Vx": -1}, "n": {"TTy": 1, "Vx": -1},
    "f": {"LLx": 1}, "th": {"TTx": -1}, "s": {"TTy": 1, "LIy": 1}, "h": {}, "w": {"ULx": -1}, "y": {"TBy": 1},
    "ii": {"TBy": 1}, "i": {}, "a": {"LIy": -1}, "@": {}, "aa": {"TDx": 1, "LIy": -1}, "uu": {"TDy": 1, "ULx": -1},
}  # fmt: skip
_VOWELS = ("ii", "i", "a", "@", "aa", "uu")
# The formants of a vowel follow these channels.
HEIGHT_CHANNEL = "TBy"
BACKNESS_CHANNEL = "TBx"
_SHIFT = 1.5
_TIGHTNESS = 0.3
_RATE = 500
_PHONES_PER_UTTERANCE = 20
_SILENCE = 0.2
_NOISE_MM = 0.05
FAULTY_UTTERANCE = 17  # its tongue-tip coil jumps, for the checks to find
# In even-numbered utterances, which data/metadata/demo.tsv calls casual, this phone falls short by so many mm.
CASUAL_PHONE = "k"
CASUAL_CHANNEL = "TDy"
CASUAL_MM = 1.3
# In those, the velum also reaches its target for a nasal earlier: by this share of the way from the phone before.
CASUAL_VELUM_LEAD = 0.35
_NASALS = ("m", "n")


def planted_roles(speaker: int) -> dict[str, dict[str, int]]:
    """Even-numbered speakers make [s] without the jaw, so that speakers do not agree on everything."""
    return _PLANTED | ({"s": {"TTy": 1}} if speaker % 2 == 0 else {})


def write_speaker(folder: Path, speaker: int, seed: int, utterances: int = 100) -> None:
    """EST tracks, audio and label files, laid out as MOCHA's."""
    random = np.random.default_rng([seed, speaker])
    planted = planted_roles(speaker)
    audio_random = np.random.default_rng([seed, speaker, 1])
    for number in range(1, utterances + 1):
        phones = random.choice(list(planted), _PHONES_PER_UTTERANCE).tolist()
        durations = np.round(random.lognormal(np.log(0.1), 0.2, len(phones)), 2)
        edges = np.cumsum([0, _SILENCE, *durations, _SILENCE])
        targets = [target_of(planted.get(phone, {}), random) for phone in ["sil", *phones, "sil"]]
        for phone, target in zip(phones, targets[1:-1], strict=True):
            if phone == CASUAL_PHONE and number % 2 == 0:
                target[list(REST).index(CASUAL_CHANNEL)] -= CASUAL_MM
        times, track = smooth_track(edges, targets, random)
        if number % 2 == 0:
            track[:, -2:] += _earlier_velum(edges, np.array(targets)[:, -2:], phones, times)
        if number == FAULTY_UTTERANCE:
            track[300:340, list(REST).index("TTx")] += 120
        stem = folder / f"synthetic_{number:03}"
        stem.with_suffix(".ema").write_bytes(est_file(times, track))
        sounds = _sounds(["sil", *phones, "sil"], edges, targets, audio_random)
        voices.write_audio(stem.with_suffix(".wav"), sounds, audio_random)
        rows = zip(edges[:-1], edges[1:], ["sil", *phones, "sil"], strict=True)
        stem.with_suffix(".lab").write_text("".join(f"{start:.2f} {end:.2f} {phone}\n" for start, end, phone in rows))


def _sounds(
    phones: list[str], edges: np.ndarray, targets: list[np.ndarray], random: np.random.Generator
) -> list[np.ndarray]:
    rest, spread = np.array(list(REST.values())).T
    columns = [list(REST).index(channel) for channel in (HEIGHT_CHANNEL, BACKNESS_CHANNEL)]
    sounds = []
    for phone, length, target in zip(phones, np.diff(np.round(edges * voices.RATE).astype(int)), targets, strict=True):
        # Two standard deviations each way span the vowel space.
        height, backness = (0.5 + ((target - rest) / spread)[columns] / 4).clip(-0.1, 1.1)
        is_vowel = phone in _VOWELS
        sounds.append(
            voices.vowel(height, backness, length, 120, 1) if is_vowel else voices.consonant(phone, length, 1, random)
        )
    return sounds


def smooth_track(
    edges: np.ndarray, targets: list[np.ndarray], random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Times, and positions that pass through each phone's target at its middle. The outer segments are pauses."""
    times = np.arange(round(edges[-1] * _RATE)) / _RATE
    track = PchipInterpolator(_knots(edges), targets)(times)
    return times, track + random.normal(0, _NOISE_MM, (len(times), len(REST)))


def _knots(edges: np.ndarray) -> np.ndarray:
    return np.r_[0, (edges[1:-2] + edges[2:-1]) / 2, edges[-1]]


def _earlier_velum(edges: np.ndarray, targets: np.ndarray, phones: list[str], times: np.ndarray) -> np.ndarray:
    """What to add to the velum's track, so that it holds a nasal's target from before the middle. No midpoint moves."""
    knots = _knots(edges)
    nasals = 1 + np.flatnonzero(np.isin(phones, _NASALS))
    earlier = knots[nasals] - CASUAL_VELUM_LEAD * (knots[nasals] - knots[nasals - 1])
    held = PchipInterpolator(np.insert(knots, nasals, earlier), np.insert(targets, nasals, targets[nasals], axis=0))
    return held(times) - PchipInterpolator(knots, targets)(times)


def target_of(critical: dict[str, int], random: np.random.Generator) -> np.ndarray:
    """Critical channels are shifted and tight; the others follow them as far as they are linked."""
    names = list(REST)
    correlation = np.eye(len(names))
    for (first, second), value in _LINKS.items():
        correlation[names.index(first), names.index(second)] = correlation[names.index(second), names.index(first)] = (
            value
        )
    z = np.linalg.cholesky(correlation) @ random.standard_normal(len(names))
    if columns := [names.index(channel) for channel in critical]:
        wanted = random.normal(_SHIFT * np.array(list(critical.values())), _TIGHTNESS)
        z += correlation[:, columns] @ np.linalg.solve(correlation[np.ix_(columns, columns)], wanted - z[columns])
    rest, spread = np.array(list(REST.values())).T
    return rest + spread * z


def est_file(times: np.ndarray, track: np.ndarray) -> bytes:
    """A track as the bytes of a MOCHA file."""
    rows = np.zeros((len(times), 2 + len(MOCHA_CHANNELS)), "<f4")
    rows[:, 0] = times
    rows[:, 1] = 1
    in_file = [name.replace("_", "").strip() for name in MOCHA_CHANNELS]
    rows[:, [2 + in_file.index(channel.lower()) for channel in REST]] = 100 * track
    header = [
        *("EST_File Track", "DataType binary", "ByteOrder 01", f"NumFrames {len(times)}"),
        *(f"NumChannels {len(MOCHA_CHANNELS)}", "EqualSpace 1", "BreaksPresent true"),
        *(f"Channel_{index} {name}" for index, name in enumerate(MOCHA_CHANNELS)),
        "EST_Header_End\n",
    ]
    return "\n".join(header).encode() + rows.tobytes()
