import numpy as np
import pytest
from numpy.testing import assert_array_equal

from artiscope.continuum.model_files import load_model, save_model
from artiscope.errors import FileError
from artiscope.support.files import sha256
from artiscope.svm import Model, train


def saved(folder, kind="svc", seed=0):
    """Features of every size from 1e-6 to 10, so that the text's digits are tried."""
    random = np.random.default_rng(seed)
    features = (random.normal(size=(200, 8)) * 10.0 ** np.arange(-6, 2)).astype(np.float32)
    model = train(features, random.integers(3, size=200), kind=kind, gamma=0.1, c=1, engine="blocked")
    save_model(model, folder / "a.model", folder / "a.npz")
    return model


def assert_same(loaded, model):
    assert (loaded.kind, loaded.gamma, loaded.support_vectors.dtype) == (model.kind, model.gamma, np.float32)
    for name in ("support_vectors", "coefficients", "rho", "labels", "class_counts"):
        assert_array_equal(getattr(loaded, name), getattr(model, name))


@pytest.mark.parametrize("kind", ["svc", "svr"])
def test_a_sound_copy_is_used_and_the_text_is_not_parsed(tmp_path, monkeypatch, kind):
    model = saved(tmp_path, kind)
    monkeypatch.setattr(Model, "load", lambda *_: pytest.fail("The text was parsed."))
    loaded, checksum = load_model(tmp_path / "a.model")
    assert_same(loaded, model)
    assert checksum == sha256(tmp_path / "a.model")


@pytest.mark.parametrize("fault", ["missing", "empty", "cut short", "one byte", "another model's"])
def test_without_a_sound_copy_the_text_gives_the_same_numbers(tmp_path, fault):
    model = saved(tmp_path)
    saved(tmp_path / "other", seed=1)
    copy = tmp_path / "a.npz"
    content = copy.read_bytes()
    middle = len(content) // 3
    faulty = {
        "empty": b"",
        "cut short": content[:middle],
        "one byte": content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :],
        "another model's": (tmp_path / "other/a.npz").read_bytes(),
    }
    copy.unlink()
    if fault in faulty:
        copy.write_bytes(faulty[fault])
    assert_same(load_model(tmp_path / "a.model").model, model)


def test_a_copy_does_not_hide_a_damaged_or_missing_model(tmp_path):
    saved(tmp_path)
    text = tmp_path / "a.model"
    text.write_bytes(text.read_bytes()[:-500])
    with pytest.raises(FileError, match="truncated"):
        load_model(text)
    text.unlink()
    with pytest.raises(FileError, match="missing"):
        load_model(text)


def test_no_flipped_bit_in_a_copys_headers_changes_a_number(tmp_path, monkeypatch):
    model = saved(tmp_path)
    monkeypatch.setattr(Model, "load", lambda *_: model)
    copy = tmp_path / "a.npz"
    content = copy.read_bytes()
    # The archive's directory, and the header of the largest array, which gives its shape.
    first = content.index(b"support_vectors.npy")
    for place in [*range(first - 30, first + 150), *range(len(content) - 200, len(content))]:
        for bit in (0, 6):
            copy.write_bytes(content[:place] + bytes([content[place] ^ 1 << bit]) + content[place + 1 :])
            assert_same(load_model(tmp_path / "a.model").model, model)
