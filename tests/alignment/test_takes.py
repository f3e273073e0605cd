"""Aligning synthetic speech: what lies outside a prompt, and long recordings with tiers of prompts."""

import numpy as np
import pytest
import soundfile
from running import planned, snakemake, write_config
from scipy.signal import lfilter
from stages import run_corpus, run_speaker
from writers import csv_text, speech, textgrid, write_turns

from artiscope.alignment.aligner import Aligner
from artiscope.alignment.decoding import MismatchError
from artiscope.alignment.dictionary import look_up
from artiscope.corpus.analysis import TOKENS
from artiscope.errors import ArtiscopeError
from artiscope.formats.labels import LabelFile, read_labels
from artiscope.formats.tiers import TierChoice, holds_prompts, read_prompt_tiers
from artiscope.workflow.loading import load_config

HEED = ("say-heed-again", "Say heed again.")
SALT = ("salt-and-pepper", "Salt and pepper")


def aligned(samples, prompt, own=None):
    words, known = look_up({"a": prompt}, own)
    return Aligner(known).align(32768 * samples, words["a"])


def test_speech_before_or_after_the_prompt_does_not_take_its_words():
    samples = speech("okay-its-a-big-one")
    alignment = aligned(samples, "it's a big one")
    assert alignment.words[0].start == pytest.approx(1.27, abs=0.05)
    assert alignment.phones[0].label == "spn"
    first = aligned(samples, "okay")
    assert (first.words[0].end < 1, first.phones[-1].label) == (True, "spn")
    assert "spn" not in [phone.label for phone in aligned(samples, "okay, it's a big one").phones]


@pytest.mark.parametrize("pole", [0, 0.9, 0.999], ids=["hiss", "roar", "rumble"])
@pytest.mark.parametrize("word", ["the", "she", "a"])
def test_a_take_without_speech_is_refused(pole, word):
    samples = lfilter([1], [1, -pole], np.random.default_rng(0).normal(0, 0.01, 24000))
    with pytest.raises(MismatchError, match="no speech"):
        aligned(samples + 0.01 * np.sin(np.arange(24000) * 2 * np.pi * 50 / 16000), word)


def test_notes_that_are_settled_add_no_phones(tmp_path):
    (own := tmp_path / "own.dict").write_text("[door slams] spn\n(pause)\tSIL\n")
    clean = aligned(speech(HEED[0]), HEED[1])
    assert aligned(speech(HEED[0]), "[Door  slams] Say (pause) heed again.", own).phones == clean.phones
    assert [phone.label for phone in aligned(speech(HEED[0]), "[door slams]", own).phones] == ["spn"]


@pytest.mark.parametrize(
    ("tiers", "choice", "speakers"),
    [
        ({"anna": "say it again"}, {}, ["anna"]),
        ({"Sentences": "say it again", "notes": "too loud"}, {}, [""]),
        ({"telephone": "say it again"}, {}, ["telephone"]),
        ({"anna": "heed"}, {"aligns": True}, ["anna"]),
        ({"anna": "我们去北京"}, {}, ["anna"]),
        ({"anna": "heed"}, {}, None),
        ({"anna": "IY1"}, {"aligns": True}, None),
        ({"anna": "heed"}, {"aligns": True, "phone_tier": "anna"}, None),
        ({"anna": "say it again", "phones": "s"}, {"aligns": True}, None),
        ({"anna": "say it again", "Laute": "s"}, {"aligns": True}, None),
        ({"anna": "pa", "trial": "12"}, {"aligns": True, "prompt_tiers": ["Anna"]}, ["anna"]),
    ],
)
def test_prompts_are_told_from_phones(tmp_path, tiers, choice, speakers):
    (path := tmp_path / "a.TextGrid").write_text(textgrid([(name, [(0, 1, text)]) for name, text in tiers.items()]))
    choice = TierChoice(**choice)
    assert (list(read_prompt_tiers(path, choice)) if holds_prompts(path, choice) else None) == speakers


def test_a_long_pause_with_a_name_of_two_words_is_no_sentence(tmp_path):
    phones = [(0, 2, "long pause"), (2, 2.1, "h"), (2.1, 2.3, "i"), (2.3, 2.4, "d"), (2.4, 4, "long pause")]
    (path := tmp_path / "a.TextGrid").write_text(textgrid([("phones", phones)]))
    assert not holds_prompts(path, TierChoice(aligns=True))
    assert read_labels(LabelFile(path)).phones == phones


def test_a_translation_is_no_second_speaker(tmp_path):
    (path := tmp_path / "a.TextGrid").write_text(textgrid([("anna", [(0, 1, "say it")]), ("de", [(0, 1, "sag es")])]))
    with pytest.raises(ArtiscopeError, match=r"'anna', 'de' do not look like two speakers.*prompt_tiers"):
        read_prompt_tiers(path, TierChoice())


def corpus_of(folder, **settings):
    stages = run_corpus(folder, until=TOKENS, **settings)
    return stages.corpus.tokens.merge(stages.corpus.utterances[["utterance", "speaker"]]), stages.corpus_ledger


@pytest.mark.parametrize("home", ["", "session1", "anna"])
def test_each_tier_of_a_corpus_is_a_speaker(tmp_path, home):
    turns = [("anna", *HEED), ("Ben", *SALT), ("anna", *HEED), ("Ben", HEED[0], "Nobody would choose those words")]
    starts = write_turns(tmp_path / "audio" / home / "one.wav", turns)
    write_turns(tmp_path / "audio" / home.replace("1", "2") / "two.wav", [("ben", *SALT)])
    tokens, ledger = corpus_of(tmp_path / "audio", align="english")
    spoken = tokens[tokens.kind == "speech"]
    assert spoken.groupby("speaker").word.agg(set).to_dict() == {
        "anna": {"say", "heed", "again"},
        "Ben": {"salt", "and", "pepper"},
    }
    alone = aligned(speech(HEED[0]), HEED[1]).words[1].start
    assert list(spoken.start[spoken.phone == "hh"]) == pytest.approx([starts[0] + alone, starts[2] + alone], abs=0.03)
    # While Ben talks, Anna's tier must not teach the models what silence is.
    pauses = tokens.query("speaker == 'anna' and kind == 'silence'")
    assert not ((pauses.start < starts[1] + 0.5) & (pauses.end > starts[1] + 0.5)).any()
    assert "1 prompt of 5 could not be aligned" in ledger.warnings[0]


def test_a_folder_stays_the_speaker_of_its_one_tier(tmp_path):
    for name in ("anna", "ben"):
        write_turns(tmp_path / f"audio/{name}/{name}1.wav", [("Satz", *(HEED if name == "anna" else SALT))])
    assert set(corpus_of(tmp_path / "audio", align="english")[0].speaker) == {"anna", "ben"}
    with pytest.raises(ArtiscopeError, match=r"only a transcript in anna/anna1.TextGrid.*align: english"):
        corpus_of(tmp_path / "audio")


def test_phones_that_two_speakers_say_at_once_are_left_out(tmp_path):
    write_turns(tmp_path / "audio/one.wav", [("anna", *HEED)])
    tiers = [("A - phones", [(0, 0.5, "s"), (0.5, 1, "iy"), (1, 2, "")]), ("B - phones", [(0, 0.6, ""), (0.6, 2, "m")])]
    (tmp_path / "audio/one.TextGrid").write_text(textgrid(tiers))
    tokens, ledger = corpus_of(tmp_path / "audio")
    assert tokens.groupby("speaker").phone.agg(list).to_dict() == {"A": ["s", "spn", "spn"], "B": ["spn", "m"]}
    assert ledger.warnings[0].endswith("at the same time: 1 phone.")


@pytest.mark.parametrize(("tier", "settings"), [("LAB", {}), ("anna", {"prompt_tiers": "anna"}), ("anna", None)])
def test_tracks_take_their_own_speakers_prompts(tmp_path, tier, settings):
    write_turns(tmp_path / "block.wav", [(tier, *HEED), ("experimenter", *SALT)] * 3)
    times = np.arange(0, soundfile.info(tmp_path / "block.wav").duration, 0.01)
    positions = np.sin(times[:, None, None] * [[17, 19], [23, 29]]) + np.array([[0, 12], [0, -12]])
    (tmp_path / "block.csv").write_text(csv_text(times, positions, ["UL", "LL"]))
    if settings is None:
        with pytest.raises(ArtiscopeError, match=r"tiers for anna, experimenter.*prompt_tiers"):
            run_speaker(tmp_path, align="english")
        return
    confirmed = ["timing", "axes", "sensors"]
    tokens = run_speaker(tmp_path, align="english", confirmed=confirmed, **settings).corpus.tokens
    assert list(tokens.word[tokens.phone.isin(["s", "hh", "g"])]) == ["say", "heed", "again"] * 3


@pytest.mark.slow
def test_too_few_speakers_are_refused_before_any_alignment(tmp_path):
    write_turns(tmp_path / "audio/one.wav", [("anna", *HEED), ("ben", *SALT)])
    write_config(tmp_path, {"corpora": [{"name": "lab", "source": "audio", "align": "english"}]})
    assert "its 2 speakers leave none for training" in snakemake(tmp_path, succeeds=False)
    assert not (tmp_path / "results/labels/lab").exists()
    assert "align_transcripts/lab" in planned(tmp_path, "results/labels/lab")


def test_another_language_points_to_its_page():
    with pytest.raises(ArtiscopeError, match=r"Montreal Forced Aligner.*docs/other-languages\.md"):
        load_config({"corpora": [{"name": "lab", "source": ".", "align": "German"}]})
