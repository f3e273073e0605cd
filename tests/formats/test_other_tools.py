"""Labels, tracks and audio as other tools write them."""

import numpy as np
import pytest
import scipy.io
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from stages import run_speaker
from writers import SENSORS, csv_text, noise, textgrid, utterance, write_mview, write_speaker

from artiscope.continuum.feature_table import FeatureTable
from artiscope.continuum.settings import Scale
from artiscope.errors import ArtiscopeError, FileError
from artiscope.formats.audio import read_audio
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.matrix import MatrixLayout
from artiscope.formats.text import read_text
from artiscope.formats.tracks import read_track

COLUMNS = [f"{sensor}_{axis}" for sensor in SENSORS for axis in "xy"]


def labels(tmp_path, name, text, **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_labels(LabelFile(tmp_path / name), **options)


def renamed(folder, names, **settings):
    def edit(_, times, positions, segments):
        return times, positions, [(start, end, names.get(phone, phone)) for start, end, phone in segments]

    return run_speaker(write_speaker(folder, count=6, edit=edit), **settings)


@pytest.mark.parametrize(
    "mark", ["#", "_", "<p>", "<usb>", "<nib>", "[SIL]", "[UNK]", "br", "cg", "lg", "ls", "ns", "{LG}", "[sil]"]
)
def test_aligners_marks_are_no_phones(tmp_path, mark):
    result = renamed(tmp_path, {"o": mark})
    assert set(result.samples.phones) == set("ptkae")
    assert any(mark in note for note in result.ledger.notes)


def test_silence_and_ignore_add_to_the_defaults_and_speech_takes_away(tmp_path):
    names = {"o": "noise", "e": "cough", "a": "spn", "k": "ns"}
    result = renamed(tmp_path, names, silence=["noise"], ignore=["cough"], speech=["ns"])
    assert set(result.samples.phones) == {"p", "t", "ns"}


def test_trigraphs_are_the_characters_that_praat_shows(tmp_path):
    result = renamed(tmp_path, {"p": "ʃ", "t": "\\sh", "k": "t\\sh", "a": "a\\:f", "e": "\\sw", "o": "r\\"})
    assert set(result.samples.phones) == {"ʃ", "tʃ", "aː", "ə", "r\\"}


@pytest.mark.parametrize(("names", "symbols"), [(["AH", "IY"], {"ʌ~ə"}), (["AH1", "AH0"], {"ʌ", "ə"})])
def test_arpabet_without_stress_does_not_call_schwa_a_strut_vowel(tmp_path, names, symbols):
    result = renamed(tmp_path, {"a": names[0], "e": names[1], "o": "OW"}, preset="arpabet")
    assert set(result.phones.ipa[result.phones.phone.isin(["ah", "ax"])]) == symbols
    assert any("no schwa" in note for note in result.ledger.notes) == (len(symbols) == 1)


@pytest.mark.parametrize(
    ("written", "phones"),
    [
        ("sil|k+a|k-a+t|a-t|sil", "sil k a t sil"),
        ("sil|a+t|a-t|sp|o|sil", "sil a t sp o sil"),
        ("sil|sil-ax-h+t|ax-h-t+sil|sil", "sil ax-h t sil"),
        ("h#|ax-h|t|h#", "h# ax-h t h#"),
        ("t|t-h|a|k-h|a", "t t-h a k-h a"),
        ("s2 -9.1 k -80 CAT|s3 -7|s4 -7|s2 -8 a -70|s4 -6", "k a"),
        ("k_s2 k|k_s3|a_s2 a|a_s2 a", "k a a"),
        ("\\312\\203|\\351|a", "ʃ é a"),
    ],
)
@pytest.mark.parametrize(("step", "rate"), [(1000000, None), (100, 1000), (0.1, None)])
def test_htk_names_become_plain_phones(tmp_path, written, phones, step, rate):
    names = written.split("|")
    text = "".join(f"{index * step} {(index + 1) * step} {name}\n" for index, name in enumerate(names))
    segments = labels(tmp_path, "a.lab", text, label_rate=rate).phones
    assert [segment.label for segment in segments] == phones.split()
    assert segments[-1].end == pytest.approx(0.1 * len(names))


def test_states_without_their_phones_are_refused(tmp_path):
    with pytest.raises(FileError, match="HMM states"):
        labels(tmp_path, "a.lab", "0 100000 s2\n100000 200000 s3\n")


def test_buckeye_and_usc_timit(tmp_path):
    expected = [(0, 0.5, "a"), (0.5, 1, "b")]
    assert labels(tmp_path, "a.phones", "signal a\n#\n 0.5 122 a\n 1.0 122 b; *\n").phones == expected
    read = labels(tmp_path, "a.trans", "0,0.5,a,ab,Ab, he said\n0.5,1,b,ab,Ab, he said\n1,0.9,sil,,\n")
    assert read.phones == expected
    assert {word.label for word in read.words} == {"ab"}


def test_sppas_phones_come_from_the_aligned_tier(tmp_path):
    aligned = [(0, 0.5, "a"), (0.5, 1, "b")]
    text = textgrid([("Phones", [(0, 1, "a-b")]), ("PhonAlign", aligned)])
    assert labels(tmp_path, "a.TextGrid", text).phones == aligned


def test_phrases_are_not_taken_for_phones(tmp_path):
    with pytest.raises(ArtiscopeError, match="phone_tier"):
        renamed(tmp_path, dict.fromkeys("ptkaeo", "a-b a-b"))


def test_words_come_from_the_speaker_of_the_phones(tmp_path):
    tiers = [(f"{who} - {tier}", [(0, 1, who + tier)]) for who in "AB" for tier in ("words", "phones")]
    assert labels(tmp_path, "a.TextGrid", textgrid(tiers), phone_tier="B - phones").words == [(0, 1, "Bwords")]


def test_a_binary_textgrid_is_named_as_such(tmp_path):
    (tmp_path / "a.TextGrid").write_bytes(b"ooBinaryFile\x08TextGrid\0\0\x81")
    with pytest.raises(FileError, match=r"binary TextGrid\. Open it in Praat"):
        read_labels(LabelFile(tmp_path / "a.TextGrid"))


@pytest.mark.parametrize("text", ["ø", "phone\tnote\né\tZoë’s “vowel” – 5 €\n", "Ã a\n" * 3, "plain"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_western_text_in_any_usual_encoding(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_text(text, encoding=encoding)
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("seed", range(20))
def test_ipa_is_never_garbled(tmp_path, seed):
    random = np.random.default_rng(seed)
    text = " ".join(random.choice(list("ʃʒŋθðəɛɔʊɪæøçχʔːˈ漢"), random.integers(1, 40)))
    for encoding in ("utf-8", "utf-16"):
        (tmp_path / "a.txt").write_text(text, encoding=encoding)
        assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize(("missing", "is_read"), [(200, True), (1300, True), (1600, False)])
def test_a_wav_file_may_lack_its_last_80_ms(tmp_path, missing, is_read):
    soundfile.write(path := tmp_path / "a.wav", noise(), 16000)
    whole = read_audio(path).samples
    path.write_bytes(path.read_bytes()[: -2 * missing])
    if is_read:
        assert_array_equal(read_audio(path).samples, whole[:-missing])
    else:
        with pytest.raises(FileError, match="truncated"):
            read_audio(path)


def test_flac_of_unknown_length(tmp_path):
    soundfile.write(path := tmp_path / "a.flac", noise(3), 16000)
    whole = read_audio(path).samples
    content = bytearray(path.read_bytes())
    # The sample count and the checksum, which a writer to a pipe cannot go back to.
    content[21] &= 0xF0
    content[22:42] = bytes(20)
    path.write_bytes(content)
    assert_array_equal(read_audio(path).samples, whole)


def test_columns_that_are_not_analysed_are_named(tmp_path):
    for path in write_speaker(tmp_path, count=4).glob("*.csv"):
        header, *rows = path.read_text().splitlines()
        path.write_text("\n".join([header + ",LA", *(row + ",1" for row in rows)]) + "\n")
    [warning] = run_speaker(tmp_path).ledger.warnings
    assert warning.startswith("Not analysed, because they are no sensor's x, y or z: the columns LA.")


def test_mview_with_two_columns(tmp_path):
    signal = np.arange(10.0).reshape(5, 2)
    write_mview(tmp_path / "a.mat", {"TT": signal}, [(0, 0.04, "a")])
    assert_array_equal(read_track(tmp_path / "a.mat").positions[:, 0], signal)


@pytest.mark.parametrize("kind", ["npy", "mat", "transposed"])
def test_a_bare_matrix_gives_what_a_csv_file_does(tmp_path, kind):
    expected = run_speaker(write_speaker(tmp_path, count=5))
    for number in range(1, 6):
        (tmp_path / f"take{number}.csv").unlink()
        matrix = utterance(number)[1].reshape(-1, len(COLUMNS))
        if kind == "mat":
            scipy.io.savemat(tmp_path / f"take{number}.mat", {"ema": matrix, "rate": 200})
        else:
            np.save(tmp_path / f"take{number}.npy", matrix.T if kind == "transposed" else matrix)
    with pytest.raises(ArtiscopeError, match="`columns` and `track_rate`"):
        run_speaker(tmp_path)
    result = run_speaker(tmp_path, columns=COLUMNS, track_rate=200)
    assert_allclose(result.samples.positions, expected.samples.positions, atol=1e-3)


@pytest.mark.parametrize(
    ("content", "cause"), [(np.ones((50, 7)), "50 by 7"), (np.array([{}]), "Python objects"), (np.ones(9), "neither")]
)
def test_a_matrix_that_does_not_fit_is_refused(tmp_path, content, cause):
    np.save(tmp_path / "a.npy", content)
    with pytest.raises(FileError, match=cause):
        read_track(tmp_path / "a.npy", MatrixLayout(COLUMNS, 100))


def test_a_table_from_excel_on_windows(tmp_path):
    times, positions, _ = utterance(1)
    (tmp_path / "a.csv").write_text("Séance 1\n" + csv_text(times, positions, SENSORS), encoding="cp1252")
    assert_allclose(read_track(tmp_path / "a.csv").positions, positions, atol=1e-4)


def test_feature_values_keep_their_sign(tmp_path):
    (tmp_path / "features.tsv").write_text("phone\tround\thigh\nu\t+round\t1\ni\t-round\t-1\nh\t-\t\n")
    values = FeatureTable.read(str(tmp_path / "features.tsv")).rows
    assert [list(values[phone].values()) for phone in "uih"] == [["+round", "1"], ["-round", "-1"], ["nil", "nil"]]


@pytest.mark.parametrize("value", ["balanced", "all"])
def test_a_value_cannot_take_the_name_of_an_accuracy_row(value):
    with pytest.raises(ValueError, match=f"'{value}'"):
        Scale(values=["low", value])
