"""The methods section: settings, versions and checksums."""

import platform
from importlib import metadata
from pathlib import Path

import pandas as pd
import yaml

from artiscope import __version__
from artiscope.files import read_json, sha256
from artiscope.report.blocks import Block, Listing, Paragraph, Section, table
from artiscope.resources import table_path
from artiscope.sources.addresses import without_secrets
from artiscope.sources.listing import content_checksum
from artiscope.sources.manifest import MANIFEST
from artiscope.study.plan import Study

_PACKAGES = (
    "numpy",
    "scipy",
    "pandas",
    "numba",
    "libsvm-official",
    "kaldi-native-fbank",
    "soundfile",
    "matplotlib",
    "snakemake",
)


def methods_section(study: Study) -> Section:
    config = study.config
    versions = ", ".join(f"{package} {metadata.version(package)}" for package in _PACKAGES)
    shown = config.model_dump(mode="json", exclude_none=True)
    for entry in [*shown["speakers"], *shown["corpora"]]:
        entry["source"] = without_secrets(entry["source"])
    settings = yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None)
    blocks: list[Block] = [Paragraph(_roles_method(study))] if config.speakers else []
    blocks += [Paragraph(_continuum_method(study))] if config.corpora else []
    blocks += [
        Paragraph(
            f"Made by artiscope {__version__} with seed {config.seed}, on Python {platform.python_version()}, "
            f"{versions}."
        ),
        *table("Inputs", _checksums(study)),
        Section("All settings, with defaults and presets filled in", [Listing(settings)], folded=True),
    ]
    return Section("Methods", blocks)


def _roles_method(study: Study) -> str:
    ema, roles = study.config.ema, study.config.roles
    points = " or ".join(sorted({f"{speaker.sampling_point:.0%}" for speaker in study.config.speakers}))
    limit = "" if roles.max_level is None else f" (to level {roles.max_level})"
    return (
        "Roles follow Jackson and Singampalli (2009). Tracks were low-pass filtered forwards and backwards "
        f"(Butterworth, order {ema.filter_order}, {ema.cutoff_hz:g} Hz), with gaps of up to {ema.max_gap:g} s "
        f"interpolated, resampled to 100 Hz, and read at {points} of each phone. Correlations under "
        f"{roles.min_correlation:g} (canonical ones under {roles.min_canonical_correlation:g}) or not significant at "
        f"{roles.significance:g} were set to zero. Phones with at least {roles.min_tokens} tokens were searched "
        f"greedily (DFS) and exhaustively (ES){limit}, with dependence threshold {roles.dependence_threshold:g} and "
        f"convergence threshold {' or '.join(map(str, roles.thresholds))}. Stability is from {roles.resamples} "
        f"bootstrap resamples of utterances, and the held-out fit from {roles.folds} folds of utterances. The shipped "
        "IPA tables are model-labelled, since the paper does not print its own."
    )


def _continuum_method(study: Study) -> str:
    continuum = study.config.continuum
    chosen = (
        "chosen by grid search on the calibration speakers" if any(dict(continuum.grid).values()) else "as configured"
    )
    return (
        "Continuums follow Scharenborg and Wan (2007). Each 10 ms frame has 12 MFCCs and log energy, their first and "
        "second derivatives, and three frames of context each side, scaled to the training frames' range. RBF "
        f"support vector machines were trained on at most {continuum.max_training_frames:,} frames, with parameters "
        f"{chosen}. Held-out cut points maximise accuracy on the calibration speakers; the paper's protocol sets them "
        "on the test scores. The restricted baseline votes among the values on the continuum only. Intervals are "
        "expanded percentile intervals from resampling test speakers. The shipped feature table is model-labelled, "
        "and counts [h], [j] and [w] as velar and the glottal stop as alveolar."
    )


def _checksums(study: Study) -> pd.DataFrame:
    rows = []
    for entry in [*study.config.speakers, *study.config.corpora]:
        rows.append(
            (entry.name, without_secrets(entry.source), read_json(study.source_folder(entry) / MANIFEST)["sha256"])
        )
        for key, kind in (("labels", ""), ("corrections", ""), ("phones", "phones"), ("feature_table", "features")):
            if name := getattr(entry, key, None):
                path = table_path(kind, name) if kind else Path(name)
                rows.append((entry.name, f"{key}: {name}", content_checksum(path) if path.is_dir() else sha256(path)))
    return pd.DataFrame(rows, columns=["for", "input", "SHA-256"])
