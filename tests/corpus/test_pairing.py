"""Each recording gets its own labels, or none, with the reason."""

import os
import shutil

import numpy as np
import pytest
from stages import run_speaker
from writers import csv_text, utterance, write_speaker

from artiscope.errors import ArtiscopeError

SEEDS = {"fast": 0, "slow": 100}


def phones_of(number):
    return [label for _, _, label in utterance(number)[2][1:-1]]


def found(result):
    return result.table.groupby("utterance").phone.agg(list).to_dict()


def move(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for file in list(files):
        file.rename(folder / file.name)


def two_conditions(root, tracks="{}", labels="{}"):
    """The same six stems in both, with other speech."""
    for name, seed in SEEDS.items():
        written = write_speaker(root / "new", count=6, seed=seed)
        move(written.glob("*.csv"), root / tracks.format(name))
        move(written.glob("*.TextGrid"), root / labels.format(name))
    return root


def htk_rows(segments):
    return "".join(f"{round(a * 1e7)} {round(b * 1e7)} {label or 'sil'}\n" for a, b, label in segments)


def write_mlf(path, entries):
    path.write_text("#!MLF!#\n" + "".join(f'"{name}"\n{rows}.\n' for name, rows in entries.items()))


LAYOUTS = [("{}", "{}"), ("{}/ema", "{}/lab"), ("ema/{}", "lab/{}"), ("{}_ema", "{}_lab")]


@pytest.mark.parametrize(("tracks", "labels"), LAYOUTS)
def test_a_take_without_labels_does_not_get_its_namesakes(tmp_path, tracks, labels):
    two_conditions(tmp_path, tracks, labels)
    (tmp_path / labels.format("fast") / "take3.TextGrid").unlink()
    result = run_speaker(tmp_path, files={"include": "*fast*"})
    assert found(result) == {f"take{n}": phones_of(n) for n in (1, 2, 4, 5, 6)}
    assert "it has no labels" in result.ledger.excluded["take3"]
    assert len(result.ledger.excluded) == 1 + 6


def test_nor_if_the_namesakes_track_is_missing(tmp_path):
    (two_conditions(tmp_path) / "fast/take3.TextGrid").unlink()
    (tmp_path / "slow/take3.csv").unlink()
    excluded = run_speaker(tmp_path).ledger.excluded
    assert "it has no labels" in excluded["fast/take3"]
    assert "there is no recording" in excluded["take3"]


def test_the_other_folders_better_format_does_not_win(tmp_path):
    two_conditions(tmp_path)
    for number in range(1, 7):
        (tmp_path / f"fast/take{number}.TextGrid").unlink()
        (tmp_path / f"fast/take{number}.lab").write_text(htk_rows(utterance(number)[2]))
    assert found(run_speaker(tmp_path, files={"include": "fast/*"})) == {f"take{n}": phones_of(n) for n in range(1, 7)}


@pytest.mark.parametrize(("tracks", "labels"), LAYOUTS)
def test_namesakes_are_analysed_together_under_their_folders_names(tmp_path, tracks, labels):
    result = run_speaker(two_conditions(tmp_path, tracks, labels))
    folders = tracks.removeprefix("ema/")
    expected = {f"{folders.format(k)}/take{n}": phones_of(n + seed) for k, seed in SEEDS.items() for n in range(1, 7)}
    assert found(result) == expected
    assert not result.ledger.excluded


def test_corrections_and_replacement_labels_reach_the_right_namesake(tmp_path):
    source = two_conditions(tmp_path / "source")
    (tmp_path / "better/slow").mkdir(parents=True)
    (tmp_path / "better/slow/take2.lab").write_text("0.3 0.5 new\n0.5 1.2 sil\n")
    (fixes := tmp_path / "fixes.tsv").write_text("utterance\taction\nslow/take1\tdrop\n")
    settings = {"labels": str(tmp_path / "better"), "corrections": str(fixes)}
    both = found(run_speaker(source, **settings))
    assert (both["slow/take2"], both["fast/take2"], "slow/take1" in both) == (["new"], phones_of(2), False)
    fast = found(run_speaker(source, files={"include": "fast/*"}, **settings))
    assert fast == {f"take{n}": phones_of(n) for n in range(1, 7)}
    fixes.write_text("utterance\taction\ntake1\tdrop\n")
    with pytest.raises(ArtiscopeError, match=r"matches 2 recordings\. Name one, such as fast/take1"):
        run_speaker(source, **settings)


def test_label_folders_that_could_be_either_conditions_are_not_guessed_between(tmp_path):
    two_conditions(tmp_path, labels="lab{}")
    (tmp_path / "labfast/take3.TextGrid").unlink()
    with pytest.raises(ArtiscopeError, match=r"unclear which of labfast, labslow .*`labels`"):
        run_speaker(tmp_path, files={"include": "fast/*"})
    result = run_speaker(tmp_path, files={"include": "fast/*"}, labels=str(tmp_path / "labfast"))
    assert found(result) == {f"take{n}": phones_of(n) for n in (1, 2, 4, 5, 6)}


@pytest.mark.parametrize("labels_are_copied", [False, True])
def test_two_versions_of_the_same_takes_must_be_chosen_between(tmp_path, labels_are_copied):
    write_speaker(tmp_path / "pos", count=6)
    if not labels_are_copied:
        move((tmp_path / "pos").glob("*.TextGrid"), tmp_path / "labels")
    shutil.copytree(tmp_path / "pos", tmp_path / "rawpos")
    with pytest.raises(ArtiscopeError, match=r"share a name.*pos/take1.csv, rawpos/take1.csv.*`files"):
        run_speaker(tmp_path)
    result = run_speaker(tmp_path, files={"include": "pos/*"})
    assert found(result) == {f"take{n}": phones_of(n) for n in range(1, 7)}
    assert set(result.ledger.excluded) == {f"rawpos/take{n}.csv" for n in range(1, 7)}


def test_without_namesakes_labels_may_be_anywhere(tmp_path):
    move(write_speaker(tmp_path, count=6).glob("*.csv"), tmp_path / "day1/tracks")
    (tmp_path / "notes.csv").write_text("a,b\n")
    assert found(run_speaker(tmp_path)) == {f"take{n}": phones_of(n) for n in range(1, 7)}


def test_the_bite_plate_recording_may_share_a_takes_stem(tmp_path):
    (write_speaker(tmp_path, count=6) / "bite").mkdir()
    plate = np.broadcast_to([[1.0, 1], [30, 1]], (50, 2, 2))
    (tmp_path / "bite/take1.csv").write_text(csv_text(np.arange(50) / 100, plate, ["front", "back"]))
    result = run_speaker(tmp_path, bite_plane={"recording": "bite/take1.csv", "sensors": ["front", "back"]})
    assert found(result) == {f"take{n}": phones_of(n) for n in range(1, 7)}
    assert result.ledger.excluded == {"bite/take1.csv": "the bite-plane recording"}


def test_links_to_a_missing_drive_are_listed(tmp_path):
    source = write_speaker(tmp_path / "source", count=8)
    for name in ("take1.csv", "take1.TextGrid", "take2.csv", "take3.TextGrid", "day2"):
        (source / name).unlink(missing_ok=True)
        (source / name).symlink_to(tmp_path / "drive" / name)
    (source / "take3.lab").write_text("0 1.2 older\n")
    ledger = run_speaker(source).ledger
    assert sorted(ledger.excluded) == ["day2", "take1", "take2", "take3"]
    assert all("link to" in reason and "which is missing" in reason for reason in ledger.excluded.values())
    assert "day2" in ledger.warnings[0]


def test_corrected_labels_on_a_missing_drive_are_not_replaced_by_the_old_ones(tmp_path):
    source = write_speaker(tmp_path / "source", count=6)
    (better := tmp_path / "better").mkdir()
    (better / "take1.TextGrid").symlink_to(tmp_path / "drive/take1.TextGrid")
    assert list(run_speaker(source, labels=str(better)).ledger.excluded) == ["take1"]
    (better / "more").symlink_to(tmp_path / "drive/more")
    with pytest.raises(ArtiscopeError, match="more: it is a link to"):
        run_speaker(source, labels=str(better))


@pytest.mark.parametrize("beside", ["transcripts", "untimed words", "timed words", "unrelated", "pointer", "no MLF"])
def test_the_aligned_mlf_is_found_among_the_aligners_other_files(tmp_path, beside):
    for grid in write_speaker(tmp_path, count=6).glob("*.TextGrid"):
        grid.unlink()
    segments = {f"*/take{n}.lab": utterance(n)[2] for n in range(1, 7)}
    write_mlf(tmp_path / "aligned.mlf", {name: htk_rows(rows) for name, rows in segments.items()})
    other = tmp_path / "a.mlf"
    match beside:
        case "transcripts":
            for number in range(1, 7):
                (tmp_path / f"take{number}.lab").write_text("20 TAKES\n")
        case "untimed words":
            write_mlf(other, dict.fromkeys(segments, "SAY\nTARGET\n"))
        case "timed words":
            words = {name: [(0, s[4][0], "SAY"), (s[4][0], s[-1][1], "TARGET")] for name, s in segments.items()}
            write_mlf(other, {name: htk_rows(rows) for name, rows in words.items()})
        case "unrelated":
            write_mlf(other, {"*/elsewhere.lab": "0 100000 a\n"})
        case "pointer":
            other.write_text('#!MLF!#\n"*" -> "labels"\n"*.lab" => more/labels\n')
        case "no MLF":
            other.write_text("something else\n")
    result = run_speaker(tmp_path)
    assert found(result) == {f"take{n}": phones_of(n) for n in range(1, 7)}
    assert set(result.ledger.excluded) == ({"a.mlf"} if beside == "no MLF" else set())


def test_two_alignments_of_equal_standing_are_not_guessed_between(tmp_path):
    for grid in write_speaker(tmp_path, count=2).glob("*.TextGrid"):
        grid.unlink()
    for name, seed in SEEDS.items():
        write_mlf(tmp_path / f"{name}.mlf", {f"*/take{n}.rec": htk_rows(utterance(n + seed)[2]) for n in (1, 2)})
    with pytest.raises(ArtiscopeError, match=r"labels in both fast\.mlf and slow\.mlf"):
        run_speaker(tmp_path)


@pytest.mark.parametrize(("count", "aborted"), [(2, {1}), (2, {2}), (8, {1, 4, 8})])
def test_an_aborted_take_is_left_out_as_truncated(tmp_path, count, aborted):
    def edit(number, *_):
        times, positions, segments = utterance(number, phones=200)
        return (times[:20], positions[:20], segments) if number in aborted else (times, positions, segments)

    excluded = run_speaker(write_speaker(tmp_path, count=count, edit=edit)).ledger.excluded
    assert set(excluded) == {f"take{n}" for n in aborted}
    assert all("truncated" in reason for reason in excluded.values())


@pytest.mark.parametrize(
    ("stem", "shown"),
    [
        ("a\rb", "a\\rb"),
        ("a\nb\t", "a\\nb\\t"),
        (os.fsdecode(b"caf\xe9"), "caf\\udce9"),
        ("50%41", "50%41"),
        ("NA", "NA"),
    ],
    ids=ascii,
)
def test_any_file_name_will_do(tmp_path, stem, shown):
    for file in list(write_speaker(tmp_path, count=6).glob("take1.*")):
        file.rename(file.with_stem(stem))
    assert found(run_speaker(tmp_path))[shown] == phones_of(1)


def test_a_token_keeps_its_name_to_the_statistics_whatever_else_is_left_out(tmp_path):
    write_speaker(tmp_path, count=8)
    whole = run_speaker(tmp_path, drift_correction=False)
    part = run_speaker(tmp_path, drift_correction=False, files={"exclude": "take1"}, words={"exclude": "say"})
    assert whole.corpus.tokens.token.is_unique
    assert whole.corpus.tokens.set_index("token").phone["take2_5"] == utterance(2)[2][4][2]
    positions = dict(zip(whole.samples.tokens, whole.samples.positions.tolist(), strict=True))
    np.testing.assert_allclose([positions[token] for token in part.samples.tokens], part.samples.positions)


def test_a_corrected_file_under_a_wrong_name_is_an_error(tmp_path):
    source = write_speaker(tmp_path / "source", count=6)
    for name in ("take1", "take2_fixed", "somebody/else"):
        (target := tmp_path / f"better/{name}.TextGrid").parent.mkdir(exist_ok=True)
        target.write_bytes((source / "take1.TextGrid").read_bytes())
    with pytest.raises(ArtiscopeError, match=r"match no recording of 'lab': take2_fixed\.TextGrid\. "):
        run_speaker(source, labels=str(tmp_path / "better"))
    result = run_speaker(source, labels=str(tmp_path / "better"), files={"exclude": "*_fixed"})
    assert result.table.utterance.nunique() == 6
