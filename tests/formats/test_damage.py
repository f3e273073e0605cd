"""A damaged file is read or refused with our error; it never crashes a reader or claims much memory."""

import contextlib
import tracemalloc

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from writers import csv_text, est_bytes, noise, pos_bytes, textgrid, write_mview

from artiscope.corpus.label_files import index_labels
from artiscope.errors import FileError
from artiscope.formats.audio import AUDIO_SUFFIXES, read_audio
from artiscope.formats.labels import LABEL_SUFFIXES, read_labels
from artiscope.formats.matrix import MatrixLayout
from artiscope.formats.phone_tables import read_phone_table
from artiscope.formats.tiers import TierChoice
from artiscope.formats.tracks import TRACK_SUFFIXES, read_track

TIMES, VALUES = np.arange(5) / 100, np.arange(1.0, 31).reshape(5, 2, 3)
PHONES = [(0, 0.02, "a"), (0.02, 0.04, "b")]
NDI_A = "AudioTime[s]\tMeasId\tWavId\tSensor 1 Id\tSensor 1 Status\tX[mm]\tY[mm]\tZ[mm]\n"
CONTENTS = {
    "binary.ema": est_bytes(TIMES, VALUES[:, 0], ["a_x", "a_y", "a_z"], flags=np.ones(5)),
    "ascii.ema": est_bytes(TIMES, VALUES[:, 0], ["a_x", "a_y", "a_z"], "ascii"),
    "headerless.ema": "".join(f"{time} 1{' 2.5' * 20}\n" for time in TIMES).encode(),
    "a.pos": pos_bytes(VALUES),
    "a.csv": csv_text(TIMES, VALUES, ["a", "b"]).encode(),
    "ndi-a.tsv": (NDI_A + "".join(f"{time}\t1\t1\t0\t55\t1\t2\t3\n" for time in TIMES)).encode(),
    "ndi-b.tsv": ("Wav Time\tState\tTx\tTy\tTz\n" + "".join(f"{time}\tOK\t1\t2\t3\n" for time in TIMES)).encode(),
    "a.txy": "".join(f"{time}{' 25' * 16}\n" for time in range(5)).encode(),
    "mocha.lab": b"0 0.2 a\n0.2 0.4 b\n",
    "htk.lab": b"0 200000 a\n200000 400000 x-b+c[2]\n",
    "esps.lab": b"nfields 1\n#\n0.2 1 a\n0.4 1 b\n",
    "a.mlf": b'#!MLF!#\n"*/a.lab"\n0 200000 a\n.\n',
    "a.trans": b"0,0.2,a,ab,Ab\n0.2,0.4,b,ab,Ab\n",
    "states.lab": b"0 200000 s2 -1.5 a+b\n200000 400000 s2 a-\\312\\203\n",
    "a.phn": b"0 200 a\n200 400 b\n",
    "long.TextGrid": textgrid([("phones", PHONES), ("tones", [(0.01, "H")])]).encode(),
    "short.TextGrid": textgrid([("phones", PHONES)], short=True).encode("utf-16"),
    "phones.txt": b"phone\tipa\na\ta\nb\tb\n",
}
WRITTEN = ["a.npy", "plain.mat", "compressed.mat", "a.wav", "a.flac", "a.nist"]
INSERTS = [
    b"",
    b"\0",
    b"\xff\xff\xff\x7f",
    b"999999999999",
    b"1e999",
    b"-",
    b'"',
    b"\n",
    b"nan",
    b"\t",
    b"\x0e",
    b"\xc2\xb2",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.booleans(), st.sampled_from(INSERTS) | st.binary(max_size=4)), max_size=4
)


def read(path):
    suffix = path.suffix.lower()
    if suffix in TRACK_SUFFIXES:
        read_track(path, MatrixLayout(["a_x", "a_y", "a_z"], 100))
    if suffix in LABEL_SUFFIXES:
        for files in index_labels(path.parent, [path], TierChoice()).by_stem.values():
            read_labels(files[0].file)
    if suffix in AUDIO_SUFFIXES:
        read_audio(path)
    if suffix == ".txt":
        read_phone_table(path)


@pytest.fixture(scope="module", params=[*CONTENTS, *WRITTEN])
def sample(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("damage") / request.param
    if path.suffix == ".mat":
        write_mview(path, {"TT": VALUES[:, 0]}, PHONES, path.stem == "compressed")
    elif path.suffix == ".npy":
        np.save(path, VALUES[:, 0])
    elif path.suffix in AUDIO_SUFFIXES:
        soundfile.write(path, noise(0.002), 16000)
    else:
        path.write_bytes(CONTENTS[path.name])
    read(path)
    return path, path.read_bytes()


@given(edits=EDITS, kept=st.just(1.0) | st.floats(0, 1))
def test_damage_gives_our_error(sample, edits, kept):
    path, content = sample[0], bytearray(sample[1])
    for place, overwrite, new in edits:
        at = int(place * len(content))
        content[at : at + (max(len(new), 1) if overwrite else 0)] = new
    path.write_bytes(content[: int(kept * len(content))])
    tracemalloc.start()
    try:
        with contextlib.suppress(FileError):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
