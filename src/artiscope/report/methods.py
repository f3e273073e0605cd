"""The methods section: each analysis's paragraphs, then versions, checksums and settings."""

import platform
from collections.abc import Mapping
from importlib import metadata

import pandas as pd
import yaml

from artiscope import __version__
from artiscope.corpus.plan import user_files
from artiscope.page.blocks import Block, Listing, Paragraph, Section, table
from artiscope.page.part import Part
from artiscope.sources.manifest import MANIFEST
from artiscope.support.files import read_json
from artiscope.support.libraries import LIBRARIES
from artiscope.support.results import Results
from artiscope.support.settings import WholeConfig


def methods_section(parts: list[Part], results: Results, config: WholeConfig, inputs: pd.DataFrame) -> Section:
    """`inputs` has each source and table with its checksum."""
    versions = ", ".join(f"{package} {metadata.version(package)}" for package in [*LIBRARIES.values(), "snakemake"])
    shown = config.model_dump(mode="json", exclude_none=True)
    settings = yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None)
    blocks: list[Block] = [Paragraph(text) for part in parts for text in part.methods(results, config)]
    blocks += [
        Paragraph(
            f"Made by artiscope {__version__} with seed {config.seed}, on Python {platform.python_version()}, "
            f"{versions}."
        ),
        *table("Inputs", inputs),
        Section("All settings, with defaults and presets filled in", [Listing(settings)], folded=True),
    ]
    return Section("Methods", blocks)


def input_table(
    results: Results, config: WholeConfig, sources: list[str], checksums: Mapping[str, str]
) -> pd.DataFrame:
    """Each entry's source and other files, with their checksums.

    `sources` has the result that stands for each entry's source. `checksums` are the other files', by path.
    """
    rows = []
    for entry, source in zip(config.entries, sources, strict=True):
        manifest = read_json(results.path(source) / MANIFEST)
        rows.append((entry.name, entry.source, manifest["sha256"]))
        rows += [
            (entry.name, f"{key}: {getattr(entry, key)}", checksums[path]) for key, path in user_files(entry).items()
        ]
    return pd.DataFrame(rows, columns=["for", "input", "SHA-256"])
