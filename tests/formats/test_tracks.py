import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from writers import csv_text, est_bytes, pos_bytes, write_mview

from artiscope.errors import FileError
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.tracks import read_track
from artiscope.support import limits

TIMES = np.arange(4) / 100
POSITIONS = np.arange(16).reshape(4, 2, 2) + 0.25
CLEAN = csv_text(TIMES, POSITIONS, ["TT", "UL"])


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_track(tmp_path / name)


@pytest.mark.parametrize("layout", [{}, {"order": "10"}, {"kind": "ascii"}])
@pytest.mark.parametrize("flags", [None, [1, 1, 0, 1]])
def test_est_channels_are_chosen_by_name(tmp_path, layout, flags):
    values = np.arange(24.0).reshape(4, 6)
    content = est_bytes(TIMES, values, ["tt_x", "v_x ", "****", "tt_y", "v_y ", "****"], flags=flags, **layout)
    track = read(tmp_path, "a.ema", content + b"\n")
    expected = values[:, [[0, 3], [1, 4]]]
    if flags:
        expected[2] = np.nan
    assert track.sensors == ["tt", "v"]
    assert_array_equal(track.positions, expected)


def test_unused_carstens_channels_are_missing(tmp_path):
    positions = np.arange(1.0, 25).reshape(4, 2, 3)
    positions[:, 1] = 0
    track = read(tmp_path, "a.POS", pos_bytes(positions))
    assert_array_equal(track.positions[:, 0], positions[:, 0])
    assert np.isnan(track.positions[:, 1]).all()
    assert track.times[1] == 1 / 250


def test_ndi_layout_b_keeps_only_state_ok(tmp_path):
    block = "{}\tFrame\tState\tQ0\tQx\tQy\tQz\tTx\tTy\tTz"
    rows = [f"Wav Time\t{block.format('Tool A')}\t\t{block.format('Tool B')}"]
    for time, state, junk in ((0, "OK", 4), (0.011, "Missing", -3.697314e28), (0.019, "Out of volume", 7)):
        rows.append(f"{time}\tA\t1\tOK\t1\t0\t0\t0\t1\t2\t3\t\tB\t1\t{state}\t1\t0\t0\t0\t{junk}\t5\t6")
    track = read(tmp_path, "a.tsv", "\n".join(rows))
    assert track.times.tolist() == [0, 0.011, 0.019]
    assert_array_equal(track.positions[:, 0], [[1, 2, 3]] * 3)
    assert_array_equal(track.positions[:, 1], [[4, 5, 6], [np.nan] * 3, [np.nan] * 3])


def test_microbeam_mistracks_are_missing_except_in_the_time_column(tmp_path):
    rows = [[990000, *range(16)], [1000000, 1000000, 1000000, *range(2, 16)]]
    track = read(tmp_path, "a.txy", "\n".join("\t".join(map(str, row)) for row in rows))
    assert track.times.tolist() == [0.99, 1.0]
    assert np.isnan(track.positions).sum() == 2
    assert track.positions[1, track.sensors.index("T1")].tolist() == [4, 5]


@pytest.mark.parametrize("compressed", [False, True])
def test_mview_holds_tracks_and_labels(tmp_path, compressed):
    signal = np.arange(24.0).reshape(4, 6)
    write_mview(tmp_path / "a.mat", {"TT": signal, "UL": -signal}, [(0, 0.02, "sp"), (0.02, 0.04, "AH0")], compressed)
    assert_array_equal(read_track(tmp_path / "a.mat").positions[:, 1], -signal[:, :3])
    assert read_labels(LabelFile(tmp_path / "a.mat")).phones[1] == (0.02, 0.04, "AH0")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN,
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace("\n", "\n\n,,,,\n"),
        "Speaker 1, session 2\n\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        CLEAN.rstrip(),
        CLEAN.replace("time", "Time (s)"),
        "".join('"' + line.replace(",", '","').replace(".", ",") + '"\n' for line in CLEAN.split()),
    ],
    ids=lambda saved: repr(saved[:40]),
)
def test_csv_as_people_save_it(tmp_path, saved):
    track = read(tmp_path, "a.csv", saved)
    assert track.sensors == ["TT", "UL"]
    assert_allclose(track.times, TIMES)
    assert_array_equal(track.positions, POSITIONS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", CLEAN.replace(".", ","), "commas mark both"),
        ("a.csv", CLEAN.replace(",", ";").replace("4.2500", "4,250"), "a point in line .* and a comma"),
        ("a.csv", CLEAN.replace("4.2500", "4 mm"), "line 3 has '4 mm'"),
        ("a.csv", CLEAN.replace("time", "ms"), "no column `time`"),
        ("a.csv", CLEAN.replace("UL_y", "UL_z"), "UL lacks"),
        ("a.csv", CLEAN.replace("UL_y", "ul_x"), "two channels"),
        ("a.csv", CLEAN.replace("0.0200", "0.0100"), "does not rise at sample 3"),
        ("a.csv", b"\x81\0\0\0\xd8" + CLEAN.encode(), "Save it as UTF-8"),
        ("a.csv", CLEAN[:-12], "truncated"),
        ("a.ema", est_bytes(TIMES, POSITIONS[:, 0], ["a_x", "a_y"])[:-9], "truncated"),
        ("a.pos", pos_bytes(np.ones((4, 2, 3)))[:-9], "truncated"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_unclear_or_truncated_tracks_name_the_cause(tmp_path, name, content, cause):
    with pytest.raises(FileError, match=f"{name}: .*{cause}"):
        read(tmp_path, name, content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as stream:
        stream.truncate(limits.TEXT_FILE_BYTES + 1)
    with pytest.raises(FileError, match="larger than the limit"):
        read_track(tmp_path / "a.csv")
