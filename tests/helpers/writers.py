"""Small files in each format, written without the library."""

import zlib
from pathlib import Path

import numpy as np
import scipy.io
import soundfile
from scipy.signal import lfilter, resample_poly

SENSORS = ["UL", "LL", "TT", "TD"]
REST = np.array([[-10.0, 3, 0], [-10, -20, 1], [15, -8, -1], [45, -3, 2]])
PLANTED = {"p": "LLy", "t": "TTy", "k": "TDy", "a": None, "e": None, "o": None}


def textgrid(tiers, short=False):
    """`tiers` is a list of (name, entries); entries of two values make a point tier."""
    end = max(entry[-2] for _, entries in tiers for entry in entries)
    rows = [("xmin", 0), ("xmax", end), ("tiers? <exists>\nsize", len(tiers))]
    for name, entries in tiers:
        points = len(entries[0]) == 2
        rows += [("class", "TextTier" if points else "IntervalTier"), ("name", name), ("xmin", 0), ("xmax", end)]
        rows.append(("points: size" if points else "intervals: size", len(entries)))
        for index, entry in enumerate(entries, 1):
            keys = (f"points [{index}]:\nnumber", "mark") if points else (f"intervals [{index}]:\nxmin", "xmax", "text")
            rows += zip(keys, entry, strict=True)
    values = ['"' + value.replace('"', '""') + '"' if isinstance(value, str) else str(value) for _, value in rows]
    lines = (
        [*values[:2], "<exists>", *values[2:]]
        if short
        else [f"{k} = {v}" for (k, _), v in zip(rows, values, strict=True)]
    )
    return "\n".join(['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *lines])


def csv_text(times, positions, sensors):
    header = ["time", *(f"{sensor}_{axis}" for sensor in sensors for axis in "xyz"[: positions.shape[2]])]
    row = ",".join(["%.4f"] * len(header)) + "\n"
    table = np.column_stack([times, positions.reshape(len(times), -1)])
    return ",".join(header) + "\n" + ((row * len(table)) % tuple(table.ravel().tolist())).replace("nan", "")


def est_bytes(times, values, names, kind="binary", order="01", flags=None):
    header = ["EST_File Track", f"DataType {kind}", f"ByteOrder {order}", f"NumFrames {len(times)}"]
    header += [f"NumChannels {len(names)}", *(["BreaksPresent true"] if flags is not None else [])]
    header += [*(f"Channel_{index} {name}" for index, name in enumerate(names)), "EST_Header_End\n"]
    rows = np.column_stack([times, *([flags] if flags is not None else []), values])
    text = "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()
    return "\n".join(header).encode() + (
        text if kind == "ascii" else rows.astype("<f4" if order == "01" else ">f4").tobytes()
    )


def pos_bytes(positions, rate=250):
    """An AG501 file from positions (samples, sensors, 3) in its own axes."""
    header = f"AG50xDATA_V003\n00000128\nNumberOfChannels={positions.shape[1]}\nSamplingFrequencyHz={rate}\n"
    values = np.concatenate([positions, np.zeros((*positions.shape[:2], 4))], axis=2)
    return header.encode().ljust(128, b"\0") + values.astype("<f4").tobytes()


def write_mview(path, signals, phones, compressed=False, audio=(0.0,) * 20):
    labels = np.array(
        [(label, np.array([start, end])) for start, end, label in phones], [("LABEL", "O"), ("OFFS", "O")]
    )
    entries = [
        ("AUDIO", 16000, np.array(audio)[:, None], labels),
        *((name, 100, s, np.empty(0)) for name, s in signals.items()),
    ]
    struct = np.array(entries, [(field, "O") for field in ("NAME", "SRATE", "SIGNAL", "PHONES")])
    scipy.io.savemat(path, {"take": struct}, do_compression=compressed)


def utterance(number, axes=2, phones=12):
    """Times, positions at 200 Hz and segments, with the roles in PLANTED."""
    random = np.random.default_rng(number)
    labels = random.choice(list(PLANTED), phones).tolist()
    edges = np.round(0.2 + np.cumsum([0, *random.uniform(0.08, 0.12, phones)]), 3)
    targets = random.normal(0, 2, (phones, len(SENSORS), 3))
    for target, label in zip(targets, labels, strict=True):
        if channel := PLANTED[label]:
            target[SENSORS.index(channel[:2]), 1] = random.normal(3.5, 0.5)
    times = np.arange(round((edges[-1] + 0.2) * 200)) / 200
    middles = (edges[:-1] + edges[1:]) / 2
    moving = np.column_stack([np.interp(times, middles, channel) for channel in targets.reshape(phones, -1).T])
    positions = REST + moving.reshape(len(times), -1, 3) + random.normal(0, 0.03, (len(times), len(SENSORS), 3))
    segments = list(zip([0, *edges.tolist()], [*edges.tolist(), float(times[-1])], ["", *labels, "sil"], strict=True))
    return times, positions[:, :, :axes], segments


def write_speaker(folder, count=20, axes=2, edit=None, sensors=SENSORS, seed=0):
    """CSV tracks with TextGrids. `edit(number, times, positions, segments)` may return other values."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        times, positions, segments = utterance(number + seed, axes)
        times, positions, segments = (edit and edit(number, times, positions, segments)) or (times, positions, segments)
        (folder / f"take{number}.csv").write_text(csv_text(times, positions, sensors), encoding="utf-8")
        words = [(0, segments[4][0], "say"), (segments[4][0], segments[-1][1], "target")]
        (folder / f"take{number}.TextGrid").write_text(
            textgrid([("words", words), ("phones", segments)]), encoding="utf-8"
        )
    return folder


def noise(seconds=1.0, seed=0, rate=16000):
    return np.random.default_rng(seed).normal(0, 2000, round(seconds * rate)).astype(np.int16)


def _test_folder(path):
    return next(parent for parent in reversed(path.parents) if parent.name.startswith("test_"))


def write_recording(path, phones=("h#", "iy", "s", "aa"), seconds=1.0, **options):
    """Noise of its own, with a .phn file beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    seed = zlib.crc32(str(path.relative_to(_test_folder(path))).encode())
    soundfile.write(path, noise(seconds, seed), 16000, **options)
    edges = np.linspace(0, seconds * 16000, len(phones) + 1).astype(int)
    rows = "".join(f"{start} {end} {phone}\n" for start, end, phone in zip(edges, edges[1:], phones, strict=False))
    path.with_suffix(".PHN" if path.suffix.isupper() else ".phn").write_text(rows)


def write_long_recording(folder, count=30, edit=None):
    """The utterances of `write_speaker`, end to end in one file."""
    folder.mkdir(parents=True, exist_ok=True)
    positions, segments, start = [], [], 0
    for number in range(1, count + 1):
        take = utterance(number)
        _, own_positions, own_segments = (edit and edit(number, *take)) or take
        positions.append(own_positions)
        segments += [(round(start + first, 3), round(start + last, 3), label) for first, last, label in own_segments]
        start += len(own_positions) / 200
    positions = np.concatenate(positions)
    (folder / "all.csv").write_text(csv_text(np.arange(len(positions)) / 200, positions, SENSORS))
    (folder / "all.TextGrid").write_text(textgrid([("phones", segments)]))
    return folder


def speech(name):
    """One of the synthetic sentences in data/speech, at 16 kHz."""
    return soundfile.read(Path(__file__).parents[1] / f"data/speech/{name}.flac")[0]


def write_turns(audio, turns):
    """Sentences end to end, half a second apart, and a tier of prompts for each speaker. Returns their starts."""
    audio.parent.mkdir(parents=True, exist_ok=True)
    tiers, sounds, starts = {}, [], []
    for speaker, sentence, prompt in turns:
        sounds += [np.zeros(8000), speech(sentence)]
        end = sum(map(len, sounds)) / 16000
        starts.append(end - len(sounds[-1]) / 16000)
        tiers.setdefault(speaker, []).append((starts[-1], end, prompt))
    samples = np.concatenate(sounds)
    soundfile.write(audio, samples + noise(len(samples) / 16000, zlib.crc32(audio.name.encode())) / 1e7, 16000)
    audio.with_suffix(".TextGrid").write_text(textgrid(list(tiers.items())), encoding="utf-8")
    return starts


def write_children(audio, formants, spacing, pitch, repeats):
    """Synthetic vowels of 0.2 s with those three formants, and higher ones 2 `spacing` apart, and a TextGrid."""
    random = np.random.default_rng(0)
    rate = 48000
    sounds, phones = [], []
    for number, (label, lowest) in enumerate(list(formants.items()) * repeats):
        cycles = np.cumsum(pitch * random.lognormal(0, 0.06) * np.linspace(1.08, 0.92, rate // 5)) / rate
        sound = lfilter([1], [1, -0.985], np.diff(np.floor(cycles), prepend=0))
        for frequency in [*lowest, *np.arange(7 * spacing, 23000, 2 * spacing)]:
            radius = np.exp(-np.pi * (60 + 0.04 * frequency) / rate)
            poles = [1, -2 * radius * np.cos(2 * np.pi * frequency / rate), radius**2]
            sound = lfilter([sum(poles)], poles, sound)
        sounds += [np.zeros(rate // 10), 0.3 * (sound - sound.mean()) / np.abs(sound - sound.mean()).max()]
        phones.append((round(0.3 * number + 0.1, 3), round(0.3 * number + 0.3, 3), label))
    samples = resample_poly(np.concatenate([*sounds, np.zeros(rate // 10)]), 1, 3)
    audio.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(audio, samples + random.normal(0, 1e-3, len(samples)), 16000)
    audio.with_suffix(".TextGrid").write_text(textgrid([("phones", phones)]), encoding="utf-8")
    return phones


def write_onsets(folder, *, is_one_onset, repetitions=12, seed=0):
    """Lak, plak and splak between two vowels. Either the onset's centre or its last consonant keeps its time."""
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    sensor_of = {"s": "TT", "p": "LL", "l": "TT", "k": "TD"}
    times = np.arange(320) / 200
    for number, word in enumerate(["lak", "plak", "splak"] * repetitions, 1):
        onset = 0.7 + 0.11 * np.arange(3 - len(word), 1) + random.normal(0, 0.004, len(word) - 2)
        middles = [*(onset + is_one_onset * (0.7 - onset.mean())), 1.05 + random.normal(0, 0.012)]
        positions = REST[:, :2] + random.normal(0, 0.03, (len(times), len(SENSORS), 2))
        positions += 0.5 * np.sin(times[:, None, None] * random.uniform(3, 6, (len(SENSORS), 2)))
        for middle in (0.25, 1.3):
            positions += (
                random.normal(0, 3, (len(SENSORS), 2)) * np.exp(-(((times - middle) / 0.1) ** 2))[:, None, None]
            )
        for phone, middle in zip(word.replace("a", ""), middles, strict=True):
            positions[:, SENSORS.index(sensor_of[phone]), 1] += 8 * np.exp(-(((times - middle) / 0.05) ** 2))
        edges = np.round(
            [0, 0.1, *(np.array(middles[:-1]) - 0.055), middles[-2] + 0.055, 1.0, 1.1, 1.4, times[-1]], 3
        ).tolist()
        phones = list(zip(edges, edges[1:], ["", "e", *word, "o", ""], strict=False))
        words = [(0.1, edges[2], "eh"), (edges[2], 1.1, word), (1.1, 1.4, "oh")]
        (folder / f"take{number}.csv").write_text(csv_text(times, positions, SENSORS))
        (folder / f"take{number}.TextGrid").write_text(textgrid([("words", words), ("phones", phones)]))
    return folder


def write_take(path, sentence="say-heed-again", label="iy"):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, speech(sentence), 16000)
    if label:
        write_labels(path.with_suffix(".TextGrid"), label)
    return path


def write_labels(path, label):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(textgrid([("phones", [(0, 0.5, "s"), (0.5, 0.7, label), (0.7, 1.4, "")])]), encoding="utf-8")
