"""Pretrained front ends. The models are downloaded by name, so these need the extra and the hub."""

import json
import shutil

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose
from running import snakemake, write_config

from artiscope.acoustics import encoder_files
from artiscope.acoustics.choice import front_end_settings, open_front_end
from artiscope.acoustics.front_end import frame_count
from artiscope.acoustics.settings import FRONT_ENDS, Encoder
from artiscope.cli import main
from artiscope.demo.voices import vowel
from artiscope.errors import ArtiscopeError
from artiscope.tables import read_table


def needs_extra(test):
    is_missing = not encoder_files.find_spec("transformers")
    return pytest.mark.slow(pytest.mark.skipif(is_missing, reason="the encoders extra is not installed")(test))


def test_a_missing_extra_gets_its_command(monkeypatch):
    monkeypatch.setattr(encoder_files, "find_spec", lambda name: None)
    with pytest.raises(ArtiscopeError, match="uv sync --extra encoders"):
        front_end_settings(FRONT_ENDS["whisper-base"])


@needs_extra
@pytest.mark.parametrize(
    ("name", "seconds", "first", "width"), [("whisper-base", 30, 0, 512), ("wav2vec2-base", 2, 0.0125, 768)]
)
def test_vectors_are_the_whole_models_states_at_the_frames_times(name, seconds, first, width):
    import torch
    import transformers

    encoder = FRONT_ENDS[name]
    waveform = np.concatenate(
        [vowel(*place, 4000, 120, 1) for place in np.random.default_rng(0).random((4 * seconds, 2))]
    )
    vectors = open_front_end(front_end_settings(encoder)).vectors(32768 * waveform)
    folder = encoder_files.encoder_folder(encoder.model)
    inputs = transformers.AutoFeatureExtractor.from_pretrained(folder)(
        waveform, sampling_rate=16000, return_tensors="pt"
    )
    model = transformers.AutoModel.from_pretrained(folder)
    with torch.inference_mode():
        states = (model.encoder if "whisper" in name else model)(**inputs, output_hidden_states=True).hidden_states
    own = states[encoder.layer][0].numpy()
    times = 0.0125 + 0.01 * np.arange(frame_count(len(waveform)))
    expected = [np.interp(times, first + 0.02 * np.arange(len(own)), column) for column in own.T]
    assert vectors.shape == (len(times), width)
    assert_allclose(vectors, np.transpose(expected), atol=0.02)


@pytest.fixture
def folder(tmp_path):
    """A tiny model with random weights."""
    import transformers

    config = transformers.Wav2Vec2Config(
        hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=32, conv_dim=[16] * 7
    )
    transformers.set_seed(0)
    transformers.Wav2Vec2Model(config).save_pretrained(tmp_path / "tiny")
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny"


def edit_config(folder, **changes):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | changes))


@needs_extra
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "lacks safetensors"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "cannot be loaded"),
        (lambda folder: edit_config(folder, model_type="bert"), "type bert"),
        (lambda folder: edit_config(folder, num_hidden_layers=1), "from 1 to 1"),
        (lambda folder: edit_config(folder, num_hidden_layers=3), "lacks weights"),
    ],
)
def test_unusable_models_are_refused(folder, damage, message):
    damage(folder)
    with pytest.raises(ArtiscopeError, match=message):
        open_front_end(front_end_settings(Encoder(model=str(folder), layer=2)))


@needs_extra
def test_a_missing_model_gets_its_command(tmp_path):
    with pytest.raises(ArtiscopeError, match=r"no folder here.*hf download"):
        front_end_settings(Encoder(model=str(tmp_path / "absent"), layer=1))


@needs_extra
def test_a_models_own_code_is_not_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')\n")
    edit_config(folder, auto_map={"AutoModel": "own.Model", "AutoConfig": "own.Config"})
    assert open_front_end(front_end_settings(Encoder(model=str(folder), layer=1))).vectors(np.ones(800)).shape == (
        3,
        32,
    )
    assert not (folder / "ran").exists()


@needs_extra
def test_a_study_with_an_encoder_from_a_folder(folder, tmp_path):
    corpus = {"name": "c", "source": "demo:voices", "preset": "arpabet", "features": ["high-low"]}
    write_config(tmp_path, {"corpora": [corpus | {"front_end": {"model": "tiny", "layer": 2}}]})
    snakemake(tmp_path)
    results = tmp_path / "results/continuum/c"
    assert set(read_table(results / "models.tsv").gamma) == {1 / 32}
    assert "layer 2 of" in (tmp_path / "results/report.html").read_text()

    samples, rate = soundfile.read(next(tmp_path.glob("results/sources/*/*/files/voice01/*.wav")))
    for name, gain in (("loud", 1), ("quiet", 0.03)):
        soundfile.write(tmp_path / f"{name}.wav", gain * np.tile(samples, 6), rate, "FLOAT")
    moved = shutil.move(folder, tmp_path / "moved")
    command = ["predict", str(results), *map(str, tmp_path.glob("*.wav")), "-o", str(tmp_path), "--encoder", str(moved)]
    main(command)
    assert_allclose(*(read_table(tmp_path / f"{name}.tsv").regr_score for name in ("loud", "quiet")), atol=1e-3)
    with (moved / "model.safetensors").open("ab") as weights:
        weights.write(b" ")
    with pytest.raises(SystemExit, match="not those that the continuums were trained with"):
        main([*command, "--force"])


@needs_extra
def test_a_model_that_transformers_has_saved_with_its_processor(tmp_path):
    import transformers

    name = FRONT_ENDS["wav2vec2-base"].model
    transformers.AutoProcessor.from_pretrained(name).save_pretrained(tmp_path)
    transformers.AutoModel.from_pretrained(name, num_hidden_layers=1).save_pretrained(tmp_path)
    assert not (tmp_path / "preprocessor_config.json").exists()
    waveform = 32768 * vowel(0.5, 0.5, 8000, 120, 1)
    saved, original = (
        open_front_end(front_end_settings(Encoder(model=model, layer=1))) for model in (str(tmp_path), name)
    )
    assert_allclose(saved.vectors(waveform), original.vectors(waveform), atol=1e-4)
