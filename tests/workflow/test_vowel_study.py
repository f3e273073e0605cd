"""Studies of audio alone, from the files to the report."""

import zipfile
from pathlib import Path

import pytest
from browser import methods_of, open_report
from interviews import write_interviews
from running import snakemake, write_config
from vowel_voices import VOWELS
from writers import write_children

from artiscope.cli import main
from artiscope.tables import read_table


@pytest.mark.slow
def test_one_speaker_is_measured_with_the_config_that_init_writes(tmp_path):
    write_children(tmp_path / "recordings/anna/list.wav", VOWELS, 500, 110, 3)
    main(["init", str(tmp_path), "--vowels"])
    snakemake(tmp_path)
    tokens = read_table(tmp_path / "results/continuum/interviews/tokens.tsv")
    assert list(tokens.f2_normalised) == pytest.approx([VOWELS[phone][1] for phone in tokens.phone], rel=0.08)
    assert not list(tmp_path.rglob("*.model"))
    assert (tmp_path / "results/figures/vowels/interviews/vowel-space.pdf").exists()


def test_interviews_give_the_planted_shift_and_a_merger_score_for_each_speaker(real_data, tmp_path):
    # Each speaker says [ɛ] only about ten times, so the shift must be large.
    write_interviews(real_data / "librispeech_mini.tar", tmp_path, 12, turns=3, factor=1.25)
    snakemake(tmp_path)
    results = tmp_path / "results"
    tokens = read_table(results / "continuum/interviews/tokens.tsv")
    assert set(tokens.speaker) == {f"p{number:02}" for number in range(1, 13)}
    dress = read_table(results / "comparisons/dress/differences.tsv").iloc[0]
    usual = tokens.query("phone == 'eh' and group == 'old'").f2_normalised.mean()
    assert dress.significant
    # Praat's copy has about 0.86 of the shift that it is asked for, and unshifted these readers differ by -4%.
    assert dress.low < (0.86 * 0.25 - 0.04) * usual < dress.high
    assert set(read_table(results / "comparisons/shift/differences.tsv").query("significant").phone) <= {"eh"}
    scores = read_table(results / "comparisons/merger/means.tsv").query("measure == 'pillai' and speaker != ''")
    text = open_report(results / "report.html")
    # One reader says little.
    assert set(tokens.speaker) - set(scores.speaker) == {"p03"}
    assert "there is no value for p03" in text
    assert "In [ɛ], F2 is higher in young than in old" in text.partition("\nWhat needs attention")[0]
    steps = ["PocketSphinx", "Burg's method", "To normalise", "Welch's t", "Pillai's trace", "within the vowel"]
    steps += ["checked automatically for the timing"]
    others = ["drift", "articulograph", "Support vector", "critical", "Gestures", "scores", "flipping the signs"]
    assert [step for step in steps + others if step in methods_of(text)] == steps


def test_timit_and_librispeech_are_not_stopped_and_scores_are_channels(real_data, tmp_path):
    zipfile.ZipFile(Path(__file__).parents[1] / "data/study-of-0.2.0.zip").extractall(tmp_path / "earlier")
    models = next(tmp_path.rglob("baseline.model")).parents[1]
    corpora = [
        {
            "name": "libri",
            "source": str(real_data / "librispeech_mini.tar"),
            "train": False,
            "files": {"include": ["*[012].*"]},
        },
        {
            "name": "timit",
            "source": str(real_data / "timit.zip"),
            "preset": "timit",
            "train": False,
            "scored_by": str(models),
        },
    ]
    after = {
        "name": "after",
        "corpus": "timit",
        "by": "previous_class",
        "levels": ["plosive", "nasal"],
        "phones": ["iy"],
    }
    write_config(tmp_path, {"corpora": corpora, "comparisons": [after | {"over_time": True}]})
    snakemake(tmp_path)
    for name, speakers in (("libri", 28), ("timit", 16)):
        assert (
            read_table(tmp_path / f"results/continuum/{name}/tokens.tsv").dropna(subset="f2").speaker.nunique()
            == speakers
        )
    curves = read_table(tmp_path / "results/comparisons/after/curves.tsv").dropna(subset="difference")
    assert {"f1", "f2", "f3", "high-low_regr_score"} <= set(curves.channel)
