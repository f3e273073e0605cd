import pytest
from praatio import textgrid as praatio
from writers import textgrid

from artiscope.corpus.label_files import index_labels
from artiscope.errors import FileError
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.tiers import TierChoice, read_textgrid

PHONES = [(0, 0.25, "sil"), (0.25, 0.5, "@"), (0.5, 1.0, "t")]


def read(tmp_path, name, text, encoding="utf-8", **options):
    (tmp_path / name).write_text(text, encoding=encoding)
    return read_labels(LabelFile(tmp_path / name), **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mocha.lab", "0 0.25 sil\n0.25 0.5 @\n\n0.5 1 t"),
        ("comma.lab", "0\t0,25\tsil\r\n0,25\t0,5\t@\r\n0,5\t1\tt\r\n"),
        ("htk.lab", "0 2500000 sil -12.5\n2500000 5000000 sil-@+t\n5000000 10000000 t -3 WORD\n"),
        ("states.lab", "0 2500000 sil[2]\n2500000 3000000 a-@+t[2]\n3000000 5000000 a-@+t[3]\n5000000 10000000 t[2]\n"),
        ("esps.lab", "signal a\nnfields 1\n#\n 0.25 121 sil\n 0.5 121 @; note\n 1.0 121 t\n"),
        ("timit.PHN", "0 4000 sil\n4000 8000 @\n8000 16000 t\n"),
        ("long.TextGrid", textgrid([("phones", PHONES)])),
        ("short.textgrid", textgrid([("anything", PHONES)], short=True)),
    ],
    ids=lambda value: value[:14],
)
def test_every_format_gives_seconds(tmp_path, name, text):
    assert read(tmp_path, name, text).phones == PHONES


def test_master_label_files(tmp_path):
    rows = "0 2500000 sil\n2500000 5000000 @\n5000000 10000000 t\n.\n"
    (tmp_path / "all.mlf").write_text(f'#!MLF!#\n"*/one.lab"\n0 5000 x\n.\n"*/two.rec"\n{rows}')
    [entry] = index_labels(tmp_path, [tmp_path / "all.mlf"], TierChoice()).by_stem["two"]
    assert read_labels(entry.file).phones == PHONES


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_phone_tier_is_found_among_others(tmp_path, short, encoding):
    phones = [(-0.5, 5e-05, 'say "ʃ"!'), (5e-05, 0.5, '"'), (0.5, 1, "xmin = 3")]
    tiers = [("note", [(0, 1, "x")]), ("note", [(0.3, "H*")]), ("Words", [(0, 1, "she")]), ("Phones", phones)]
    (tmp_path / "a.TextGrid").write_text(textgrid(tiers, short), encoding=encoding)
    assert read_textgrid(tmp_path / "a.TextGrid") == {"": (phones, [(0, 1, "she")])}


@pytest.mark.parametrize("layout", ["long_textgrid", "short_textgrid"])
def test_textgrids_written_by_praatio(tmp_path, layout):
    grid = praatio.Textgrid()
    grid.addTier(praatio.IntervalTier("phones", PHONES, 0, 1))
    grid.save(str(tmp_path / "a.TextGrid"), layout, includeBlankSpaces=True)
    assert read_labels(LabelFile(tmp_path / "a.TextGrid")).phones == PHONES


def test_an_unclear_phone_tier_lists_the_tiers(tmp_path):
    text = textgrid([("Phoneme", [(0, 1, "x")]), ("Phonetic", PHONES)])
    with pytest.raises(FileError, match=r"'Phoneme', 'Phonetic'.*phone_tier"):
        read(tmp_path, "a.TextGrid", text)
    assert read(tmp_path, "a.TextGrid", text, phone_tier="phonetic").phones == PHONES


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.lab", "she had your dark suit", "plain transcript"),
        ("a.lab", "0 0.5 a\n0.3 0.8 b", "overlap"),
        ("a.lab", "0.5 0.1 a", "runs from 0.5 to 0.1"),
        ("a.lab", "", "no segments"),
        ("a.TextGrid", textgrid([("phones", PHONES)])[:-12], "truncated"),
        ("a.TextGrid", textgrid([("words", PHONES)]), "phone tier is unclear"),
    ],
    ids=lambda value: value[:14],
)
def test_bad_labels_name_the_cause(tmp_path, name, text, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, name, text)
