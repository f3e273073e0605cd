import logging
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from artiscope.errors import ArtiscopeError, FileError, NotConvergedError
from artiscope.svm import Model, cache, engines, solver, train, training
from artiscope.svm.kernel import Kernel, as_rows, block
from artiscope.svm.panel import Panel

svmutil = pytest.importorskip("libsvm.svmutil")
libsvm_engine = pytest.importorskip("artiscope.svm.libsvm_engine")


def problem(name, rows=900):
    """Overlapping classes with duplicate rows, some of them with contradicting targets."""
    random = np.random.default_rng(len(name))
    features = random.uniform(-1, 1, (rows, 8))
    features[-60:] = features[:60]
    signal = np.sin(2 * features[:, 0]) + features[:, 1] * features[:, 2] + random.normal(0, 0.3, rows)
    classes = np.array([7, 2, 5, 3])[np.digitize(signal, [-0.6, 0, 0.6])]
    classes[[10, 500]] = 9
    return {
        "binary": (features, (signal > 0).astype(int), {"kind": "svc", "gamma": 0.5, "c": 3}),
        "signs": (features, np.where(signal > signal[0], 1, -1), {"kind": "svc", "gamma": 0.1, "c": 300}),
        "rare class": (features.astype(np.float32), classes, {"kind": "svc", "gamma": 0.5, "c": 3}),
        "unscaled": (features * 300 + 1e4, classes, {"kind": "svc", "gamma": 1e-4, "c": 3}),
        "regression": (features, signal, {"kind": "svr", "gamma": 0.5, "c": 2, "epsilon": 0.1}),
        "no tube": (features, signal, {"kind": "svr", "gamma": 2, "c": 1, "epsilon": 0}),
        "all bounded": (features, signal, {"kind": "svr", "gamma": 0.01, "c": 0.001, "epsilon": 0.1}),
    }[name]


NAMES = ["binary", "signs", "rare class", "unscaled", "regression", "no tube", "all bounded"]


def dual_objective(model, features, targets, epsilon):
    kernel = np.exp(-model.gamma * cdist(model.support_vectors, model.support_vectors, "sqeuclidean"))
    if model.kind == "svr":
        # The last column identifies the row, since duplicates may have different targets.
        beta, own = model.coefficients[0], targets[np.rint(model.support_vectors[:, -1] * 1e12).astype(int)]
        return beta @ kernel @ beta / 2 - own @ beta + epsilon * np.abs(beta).sum()
    owner, total = np.repeat(np.arange(len(model.labels)), model.class_counts), 0
    for i, j in combinations(range(len(model.labels)), 2):
        beta = model.coefficients[j - 1] * (owner == i) + model.coefficients[i] * (owner == j)
        total += beta @ kernel @ beta / 2 - np.abs(beta).sum()
    return total


@pytest.fixture(params=["one block", "small blocks", "small cache"])
def blocks(request, monkeypatch):
    """Working sets small enough that these problems go through shrinking and eviction."""
    if request.param != "one block":
        monkeypatch.setattr(solver, "_SMALL_SET", 32)
        monkeypatch.setattr(solver, "_LARGE_SET", 64)
    if request.param == "small cache":
        monkeypatch.setattr(training, "useful_cache_bytes", lambda rows, size: 50 * rows * size)


@pytest.mark.parametrize("name", NAMES)
def test_the_blocked_engine_matches_libsvm(name, blocks):
    features, targets, settings = problem(name)
    features = np.column_stack([features, np.arange(len(features)) * 1e-12]).astype(features.dtype)
    ours, theirs = (train(features, targets, engine=engine, threads=1, **settings) for engine in ("blocked", "libsvm"))
    objectives = [dual_objective(model, features, targets, settings.get("epsilon")) for model in (ours, theirs)]
    assert objectives[0] == pytest.approx(objectives[1], rel=1e-4)
    assert_array_equal(ours.labels, theirs.labels)
    assert_allclose(ours.decision_values(features), theirs.decision_values(features), atol=0.01)
    assert (ours.engine, theirs.engine) == ("blocked", "libsvm")


def test_small_blocks_do_shrink(monkeypatch):
    monkeypatch.setattr(solver, "_SMALL_SET", 32)
    monkeypatch.setattr(solver, "_LARGE_SET", 64)
    sizes, restricted = [], cache.KernelRows.restricted
    monkeypatch.setattr(
        cache.KernelRows, "restricted", lambda k, chosen, n: sizes.append(len(chosen)) or restricted(k, chosen, n)
    )
    features, targets, settings = problem("binary")
    train(features, targets, engine="blocked", **settings)
    assert 0 < min(sizes) < len(features) / 2


@pytest.mark.parametrize("engine", ["blocked", "libsvm"])
@pytest.mark.parametrize("name", ["signs", "rare class", "regression"])
def test_libsvm_loads_the_file_and_predicts_the_same(tmp_path, name, engine):
    features, targets, settings = problem(name)
    model = train(features, targets, engine=engine, threads=1, **settings)
    model.save(tmp_path / "model")
    unseen = np.random.default_rng(0).uniform(-1, 1, (200, 8))
    labels, _, values = svmutil.svm_predict([], unseen, svmutil.svm_load_model(str(tmp_path / "model")), "-q")
    for ours in (model, Model.load(tmp_path / "model")):
        assert_allclose(ours.predict(unseen), labels, atol=1e-6)
        assert_allclose(ours.decision_values(unseen), values, atol=1e-6)


def test_threads_do_not_change_the_model():
    features, targets, settings = problem("regression", rows=3000)
    one, three = (train(features, targets, engine="blocked", threads=threads, **settings) for threads in (1, 3))
    assert_array_equal(one.coefficients, three.coefficients)


@pytest.mark.parametrize("engine", ["blocked", "libsvm"])
def test_a_model_without_support_vectors(tmp_path, engine):
    train(np.eye(3), [2, 2.1, 2.2], kind="svr", gamma=1, c=1, epsilon=0.5, engine=engine).save(tmp_path / "model")
    assert_allclose(Model.load(tmp_path / "model").predict(np.eye(3)), 2.1)


@pytest.mark.parametrize("kept", [0, 60, 0.5, -3])
def test_a_truncated_model_is_refused(tmp_path, kept):
    features, targets, settings = problem("binary")
    train(features, targets, threads=1, **settings).save(path := tmp_path / "model")
    content = path.read_bytes()
    path.write_bytes(content[: content.index(b"\n", len(content) // 2) + 1 if kept == 0.5 else kept])
    with pytest.raises(FileError, match="truncated"):
        Model.load(path)


def test_auto_uses_libsvm_for_small_problems_only(monkeypatch):
    features, targets, settings = problem("binary")
    assert train(features, targets, threads=1, **settings).engine == "libsvm"
    monkeypatch.setattr("artiscope.svm.engines._LIBSVM_WORK", 1000)
    assert train(features, targets, **settings).engine == "blocked"


@pytest.mark.parametrize(("engine", "module"), [("blocked", solver), ("libsvm", libsvm_engine)])
def test_a_fit_that_does_not_converge_is_no_result(monkeypatch, engine, module):
    monkeypatch.setattr(module, "max_steps", lambda rows: 2)
    features, targets, settings = problem("signs")
    with pytest.raises(NotConvergedError, match="did not converge"):
        train(features, targets, engine=engine, threads=1, **settings)


def test_long_fits_show_their_gap(monkeypatch, caplog):
    monkeypatch.setattr(solver, "PROGRESS_SECONDS", 0)
    features, targets, settings = problem("binary")
    with caplog.at_level(logging.INFO, "artiscope"):
        train(features, targets, engine="blocked", **settings)
    assert "gap 2, tolerance 0.001" in caplog.messages[0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"memory_mb": 100}, "Raise it"),
        ({"features": [[np.nan], [1], [2]]}, "NaN"),
        ({"targets": [1, 1, 1]}, "needs two"),
        ({"targets": [0.5, 1, 2]}, "integers"),
        ({"targets": [0, 1]}, "one target for each"),
        ({"gamma": 0}, "positive"),
        ({"engine": "gpu"}, "Unknown engine"),
    ],
)
def test_bad_problems_are_refused(changes, cause):
    with pytest.raises(ArtiscopeError, match=cause):
        train(**{"features": np.eye(3), "targets": [0, 1, 1], "gamma": 1, "c": 1} | changes)


@pytest.mark.parametrize("engine", ["blocked", "libsvm"])
@pytest.mark.parametrize(("first", "second", "positive"), [(0, 1, 0), (1, 0, 1), (-1, 1, 1)])
def test_a_score_is_positive_for_the_class_that_the_library_page_says(engine, first, second, positive):
    features = np.array([[first], [second]] * 5, float)
    model = train(features, features[:, 0].astype(int), kind="svc", gamma=1, c=3, engine=engine)
    assert model.labels[0] == positive
    assert model.decision_values([[positive]]).item() > 0


def flat_features(rows=1500, off=60):
    """Rows in a flat of 5 of 12 dimensions, but for a few."""
    random = np.random.default_rng(0)
    features = random.uniform(-1, 1, (rows, 5)) @ random.normal(0, 0.4, (5, 12)) + 3
    features[:off] += random.normal(0, 0.5, (off, 12))
    return features.astype(np.float32)


@pytest.mark.parametrize(("power", "base"), [(np.exp, np.e), (np.exp2, 2)])
def test_the_kernel_is_exact_within_a_span_and_off_it(monkeypatch, power, base):
    monkeypatch.setattr("artiscope.svm.kernel.power", power)
    monkeypatch.setattr("artiscope.svm.kernel._LOG_OF_BASE", np.log(base))
    features = flat_features()
    kernel = Kernel.around(features, 0.3, 1)
    points = kernel.embed(features)
    assert (kernel.span.rank, (points.remainder_of[:60] >= 0).all()) == (5, True)
    assert (points.remainder_of[60:] >= 0).mean() < 0.5
    values = block(as_rows(points, np.arange(100)), points)
    assert_allclose(values, np.exp(-0.3 * cdist(features[:100], features, "sqeuclidean")), atol=1e-5)
    assert Kernel.around(np.random.default_rng(0).random((500, 12)), 0.3, 1).span.rank == 12


def test_a_fit_within_a_span_is_libsvms(blocks):
    features = flat_features()
    targets = np.sin(2 * features[:, 0]) + features[:, 1] * features[:, 7] / 3
    ours, theirs = (train(features, targets, kind="svr", gamma=0.3, c=2, engine=name) for name in ("blocked", "libsvm"))
    assert_allclose(ours.predict(features), theirs.predict(features), atol=0.01)


def test_a_panel_scores_as_libsvm_does_with_each_model_alone(tmp_path):
    features = flat_features(900)
    classes = np.digitize(features[:, 0] + np.sin(5 * features[:, 1]), [2.5, 3, 3.5])
    settings = [("svc", 0.5, classes), ("svr", 0.5, classes), ("svc", 0.05, classes > 1), ("svr", 2, 0 * classes)]
    paths = [tmp_path / f"{number}.model" for number in range(len(settings))]
    for path, (kind, gamma, targets) in zip(paths, settings, strict=True):
        train(features, targets.astype(int), kind=kind, gamma=gamma, c=3).save(path)
    parsed = {}
    models = [Model.load(path, parsed) for path in paths]
    assert len(parsed) < 0.6 * sum(len(model.support_vectors) for model in models)
    new = np.r_[features[:200] + 0.01, features[200:400]]
    for path, values in zip(paths, Panel(models).decision_values(new), strict=True):
        theirs = svmutil.svm_predict([], new.astype(float), svmutil.svm_load_model(str(path)), "-q")[2]
        assert_allclose(values, theirs, atol=2e-4)


def test_without_libsvm_the_blocked_engine_fits_everything(monkeypatch):
    monkeypatch.setattr(engines, "find_spec", lambda name: None)
    assert train([[0], [1]], [0, 1], gamma=1, c=1).engine == "blocked"
    with pytest.raises(ArtiscopeError, match="pip install libsvm-official"):
        train([[0], [1]], [0, 1], gamma=1, c=1, engine="libsvm")


def test_large_weights_lose_no_precision_beside_a_model_that_shares_one_class():
    random = np.random.default_rng(0)
    vectors = random.uniform(-1, 1, (8192, 10)).astype(np.float32)
    weights = np.repeat([300.0, -300.0], 4096)[None]
    heavy = Model("svc", 0.01, vectors, weights, np.zeros(1), np.arange(2), np.array([4096, 4096]))
    other = Model("svr", 0.1, vectors[:4096], np.ones((1, 4096)), np.zeros(1), np.empty(0, int), np.empty(0, int))
    new = random.uniform(-1, 1, (500, 10)).astype(np.float32)
    exact = heavy.decision_values(new)
    alone, beside = ((Panel(models).decision_values(new)[0] - exact).std() for models in ([heavy], [heavy, other]))
    assert beside < 2 * alone
