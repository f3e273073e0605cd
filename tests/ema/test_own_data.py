import unicodedata

import numpy as np
import pytest
from stages import run_speaker
from writers import PLANTED, SENSORS, write_speaker

from artiscope.errors import ArtiscopeError

EXPECTED = {phone: channel or "" for phone, channel in PLANTED.items()}


@pytest.fixture
def folder(tmp_path):
    return write_speaker(tmp_path / "lab")


def relabelled(names):
    return lambda _, times, positions, segments: (times, positions, [(a, b, names.get(p, p)) for a, b, p in segments])


def test_name_and_source_are_enough(folder):
    result = run_speaker(folder)
    assert result.critical() == EXPECTED
    assert list(result.table)[:6] == ["utterance", "phone", "start", "end", "ULx", "ULy"]
    assert result.frames.utterances[:3] == ["take1", "take2", "take3"]
    assert not result.ledger.excluded
    assert not result.ledger.warnings


def test_three_dimensions(tmp_path, folder):
    solid = write_speaker(tmp_path / "solid", count=30, axes=3)
    assert run_speaker(solid).critical(3) == {phone: channel[:2] for phone, channel in EXPECTED.items()}
    assert "TTz" not in run_speaker(solid, lateral=False).table
    with pytest.raises(ArtiscopeError, match="3D analysis needs the channels ULz"):
        run_speaker(folder).critical(3)


def test_a_choice_of_sensors(folder):
    assert run_speaker(folder, sensors=["TT", "TD"]).critical() == EXPECTED | {"p": ""}
    assert run_speaker(folder, sensors={"Tip": "tt"}).critical()["t"] == "Tipy"
    with pytest.raises(ArtiscopeError, match="no sensor TB, only UL, LL, TT, TD"):
        run_speaker(folder, sensors=["TB"])


def test_phone_map_merges_and_renames(folder):
    plain, mapped = run_speaker(folder), run_speaker(folder, phone_map={"a": "V", "e": "V", "o": "sil", "x": "y"})
    assert (mapped.table.phone == "V").sum() == plain.table.phone.isin(["a", "e"]).sum()
    assert set(mapped.table.phone) == {"p", "t", "k", "V"}
    assert mapped.ledger.warnings == ["`phone_map` lists x, which no label matches."]


def test_merged_phones_keep_what_their_table_rows_share(folder):
    phones = run_speaker(folder, phones="mocha", phone_map={"a": "low", "o": "low", "k": "K"}).phones
    phones = phones.set_index("phone")[["ipa", "class", "critical"]]
    assert phones.loc["low"].tolist() == ["low", "vowel", "LIy"]
    assert phones.loc["K"].tolist() == ["k", "plosive", "TDy TDx"]


def test_file_and_word_filters_list_what_they_leave_out(folder):
    result = run_speaker(folder, files={"include": "take1*", "exclude": ["take19"]}, words={"exclude": ["SAY"]})
    assert set(result.table.utterance) == {"take1", *(f"take{n}" for n in range(10, 19))}
    assert len(result.ledger.excluded) == 10
    assert result.dropped.reason.value_counts().to_dict() == {"left out by the `words` setting": 30}


def test_sampling_point_and_label_offset(tmp_path):
    def ramp(_, times, positions, segments):
        positions[:, 0, 0] = times

    folder = write_speaker(tmp_path, edit=ramp)
    plain = run_speaker(folder, drift_correction=False).table
    moved = run_speaker(folder, drift_correction=False, sampling_point=0.25, label_offset=0.02).table
    np.testing.assert_allclose(plain.ULx, (plain.start + plain.end) / 2, atol=1e-4)
    np.testing.assert_allclose(moved.ULx, 0.75 * plain.start + 0.25 * plain.end + 0.02, atol=1e-4)


def test_all_frames_gives_a_lone_target_phone_its_role(tmp_path):
    folder = write_speaker(tmp_path, edit=relabelled(dict.fromkeys("ptaeo", "")))
    assert run_speaker(folder).critical() == {"k": "TDy"}
    asked = run_speaker(folder, grand="tokens")
    assert asked.critical() == {"k": ""}
    assert "only how these phones differ" in asked.ledger.warnings[0]


def test_awkward_phone_names_stay_distinct(tmp_path):
    names = {"p": "NA", "t": "t", "k": "T", "a": '"', "e": "0"}

    def edit(number, *rest):
        return relabelled(names | {"o": unicodedata.normalize("NFD" if number % 2 else "NFC", "ã")})(number, *rest)

    assert run_speaker(write_speaker(tmp_path, edit=edit)).critical() == {
        names.get(phone, "ã"): channel for phone, channel in EXPECTED.items()
    }


@pytest.mark.parametrize("label", ["", "sil", "SP", "pau", "h#", "breath", "spn"])
def test_silence_is_no_phone(tmp_path, label):
    result = run_speaker(write_speaker(tmp_path, count=5, edit=relabelled({"a": label})))
    assert set(result.table.phone) == set("ptkeo")
    assert set(result.dropped.phone) == ({"spn"} & {label})


def test_arpabet_ignores_stress_except_for_schwas(tmp_path):
    names = {"p": "AH0", "t": "AH1", "k": "ER0", "a": "er2", "e": "IY1", "o": "iy0"}
    result = run_speaker(write_speaker(tmp_path, count=5, edit=relabelled(names)), preset="arpabet")
    assert set(result.table.phone) == {"ax", "ah", "axr", "er", "iy"}


def test_unknown_symbols_are_all_listed_with_counts(folder, tmp_path):
    (table := tmp_path / "phones.csv").write_text("Phones of our study\nPhone;IPA\np;p\nt;t\nk;k\na;a\n")
    counts = run_speaker(folder).table.phone.value_counts()
    with pytest.raises(
        ArtiscopeError, match=rf"phones.csv(?=.*'e' \({counts['e']} times)(?=.*'o' \({counts['o']} times)"
    ):
        run_speaker(folder, phones=str(table))


def test_bad_and_unpaired_files_are_all_listed(folder):
    (folder / "take1.TextGrid").unlink()
    (folder / "take2.csv").unlink()
    (folder / "take3.csv").write_text((folder / "take3.csv").read_text()[:-20])
    (folder / "take4.csv").write_text("\n".join((folder / "take4.csv").read_text().split("\n")[:100]))
    (folder / "take5.TextGrid").write_text("nothing")
    (folder / "take6.lab").write_text("a transcript for the aligner")
    (folder / "._take7.csv").write_bytes(b"\0\5")
    excluded = run_speaker(folder).ledger.excluded
    causes = ["no labels", "no recording", "truncated", "truncated", "not a text TextGrid"]
    assert sorted(excluded) == [f"take{n}" for n in range(1, 6)]
    assert all(cause in excluded[f"take{n}"] for n, cause in enumerate(causes, 1))


def test_nothing_usable_is_an_error_that_names_every_file(tmp_path):
    for track in write_speaker(tmp_path, count=3).glob("*.csv"):
        track.write_text("time,a_x,a_y\n")
    with pytest.raises(ArtiscopeError, match=r"(?s)no recording .* can be used.*take1.csv.*take2.csv.*take3.csv"):
        run_speaker(tmp_path)


@pytest.mark.parametrize(("label_scale", "track_scale"), [(1000, 1), (1, 1000), (1e-3, 1)])
def test_times_in_the_wrong_unit_name_both_durations(tmp_path, label_scale, track_scale):
    def edit(_, times, positions, segments):
        return times * track_scale, positions, [(a * label_scale, b * label_scale, p) for a, b, p in segments]

    with pytest.raises(ArtiscopeError, match=r"labels last [\d.]+ s, but take1.csv lasts [\d.]+ s"):
        run_speaker(write_speaker(tmp_path, count=2, edit=edit))


@pytest.mark.parametrize(
    ("replacement", "named"),
    [
        (lambda p: 3.0, "dead or constant in every track: TDx"),
        (lambda p: np.nan, "dead or constant in every track: TDx"),
        (lambda p: p[:, 2, 0], "TTx, TDx are duplicates or linear"),
        (lambda p: p[:, 0, 0] + 2 * p[:, 1, 1], "ULx, LLy, TDx are duplicates or linear"),
    ],
)
def test_degenerate_channels_are_named(tmp_path, replacement, named):
    def edit(_, times, positions, segments):
        positions[:, SENSORS.index("TD"), 0] = replacement(positions)

    with pytest.raises(ArtiscopeError, match=named):
        run_speaker(write_speaker(tmp_path, count=6, edit=edit), confirmed=["axes"])


def test_replacement_labels_win(folder, tmp_path):
    (better := tmp_path / "better").mkdir()
    (better / "take2.lab").write_text("0.3 0.5 new\n0.5 1.2 sil\n")
    table = run_speaker(folder, labels=str(better)).table
    assert list(table.phone[table.utterance == "take2"]) == ["new"]
    assert table.utterance.nunique() == 20
