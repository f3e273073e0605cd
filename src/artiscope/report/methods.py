"""The methods section: settings, versions and checksums."""

import platform
from collections.abc import Mapping
from importlib import metadata

import pandas as pd
import yaml

from artiscope import __version__, layout
from artiscope.config import Config, Corpus
from artiscope.continuum.systems import TITLES
from artiscope.corpus.ledger import Ledger
from artiscope.files import read_json
from artiscope.pipeline.code_digest import LIBRARIES
from artiscope.report.blocks import Block, Listing, Paragraph, Section, table
from artiscope.report.speaker_methods import exclusions, label_sentences, speaker_methods
from artiscope.report.study_methods import study_methods
from artiscope.results import Results
from artiscope.sources.manifest import MANIFEST


def methods_section(results: Results, config: Config, inputs: pd.DataFrame) -> Section:
    """`inputs` has each source and table with its checksum."""
    versions = ", ".join(f"{package} {metadata.version(package)}" for package in [*LIBRARIES.values(), "snakemake"])
    shown = config.model_dump(mode="json", exclude_none=True)
    settings = yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None)
    texts = (
        [_roles_method(config), *speaker_methods(results, config), *study_methods(results, config)]
        if config.speakers
        else []
    )
    blocks: list[Block] = list(map(Paragraph, texts))
    blocks += [Paragraph(_continuum_method(config))] if config.corpora else []
    blocks += [
        Paragraph(_corpus_method(results.within(corpus=each.name, aligned=each.name), each)) for each in config.corpora
    ]
    blocks += [
        Paragraph(
            f"Made by artiscope {__version__} with seed {config.seed}, on Python {platform.python_version()}, "
            f"{versions}."
        ),
        *table("Inputs", inputs),
        Section("All settings, with defaults and presets filled in", [Listing(settings)], folded=True),
    ]
    return Section("Methods", blocks)


def _roles_method(config: Config) -> str:
    ema = config.ema
    roles = config.roles
    limit = "" if roles.max_level is None else f" (to level {roles.max_level})"
    return (
        "Roles follow Jackson and Singampalli (2009). Tracks were low-pass filtered forwards and backwards "
        f"(Butterworth, order {ema.filter_order}, {ema.cutoff_hz:g} Hz), with gaps of up to {ema.max_gap:g} s "
        f"interpolated, and resampled to 100 Hz. Correlations under "
        f"{roles.min_correlation:g} (canonical ones under {roles.min_canonical_correlation:g}) or not significant at "
        f"{roles.significance:g} (by the t-test in 1D, and Bartlett's test above) were set to zero. "
        f"Phones with at least {roles.min_tokens} tokens were searched "
        f"greedily (DFS) and exhaustively (ES){limit}, with dependence threshold {roles.dependence_threshold:g} and "
        f"convergence threshold {' or '.join(map(str, roles.thresholds))}. Stability is from {roles.resamples} "
        f"bootstrap resamples of utterances, and the held-out fit from {roles.folds} folds of utterances. The shipped "
        "IPA tables are model-labelled, since the paper does not print its own."
    )


def _continuum_method(config: Config) -> str:
    continuum = config.continuum
    chosen = (
        "chosen by grid search on the calibration speakers" if any(dict(continuum.grid).values()) else "as configured"
    )
    return (
        "Continuums follow Scharenborg and Wan (2007). Each recording was resampled to 16 kHz and brought to one "
        f"level. RBF support "
        f"vector machines were trained on at most {continuum.max_training_frames:,} frames, with parameters {chosen}. "
        "Held-out cut points maximise accuracy on the calibration speakers, and balanced ones the mean over the "
        "values; the paper's protocol sets them on the test scores. The restricted baseline votes among the values on "
        "the continuum only. Intervals are expanded percentile intervals from resampling test speakers. The shipped "
        "feature table is model-labelled, and counts [h], [j] and [w] as velar and the glottal stop as alveolar. A "
        "token's score is the median over its middle third, as are F1 and F2 (Praat's Burg analysis, five formants), "
        "with a ceiling for each speaker from 4,500 to 6,500 Hz that makes each vowel's tokens most alike. Vowels "
        "were told apart by a linear discriminant, leaving one speaker out."
    )


def _corpus_method(results: Results, corpus: Corpus) -> str:
    sets = results.table(layout.SPEAKER_SETS).groupby("set").agg(speakers=("speaker", "size"), frames=("frames", "sum"))
    sizes = [
        f"{sets.speakers[name]} {name} speakers ({sets.frames[name]:,} frames)"
        for name in ("training", "calibration", "test")
    ]
    fits = [
        f"{row.feature} {TITLES[row.system]} {row.gamma:.3g}, "
        f"{row.c:g}{'' if pd.isna(row.epsilon) else f', {row.epsilon:g}'}"
        for row in results.table(layout.MODELS).itertuples()
    ]
    return (
        f"For {corpus.name}: {' '.join([_front_end(results), *label_sentences(results, corpus)])} Features were from "
        f"the table {corpus.feature_table}. There were {', '.join(sizes)}; "
        f"{exclusions(Ledger.load(results.path(layout.AUDIO_LEDGER)))}. Gamma, c and any epsilon were: "
        f"{'; '.join(fits)}."
    )


def _front_end(results: Results) -> str:
    settings = results.json(layout.FRONT_END)
    if settings["name"] == "mfcc":
        vector = (
            "12 MFCCs and log energy, their first and second derivatives, and three frames of context each side, "
            "scaled to the training frames' range"
        )
    else:
        vector = (
            f"the z-scored states of layer {settings['layer']} of {settings['model']} (weights "
            f"{settings['weights_sha256'][:12]})"
        )
    return f"Each 10 ms frame had {vector}."


def input_table(results: Results, inputs: list[dict[str, str]], checksums: Mapping[str, str]) -> pd.DataFrame:
    """A source's checksum is in its manifest. Those of the other files are in `checksums`, by path."""
    rows = []
    for each in inputs:
        if "result" in each:
            checksum = read_json(results.path(each["result"]) / MANIFEST)["sha256"]
        else:
            checksum = checksums[each["file"]]
        rows.append((each["for"], each["input"], checksum))
    return pd.DataFrame(rows, columns=["for", "input", "SHA-256"])
