"""The methods section: each analysis's paragraphs, then the references, versions, checksums and settings."""

import platform
from collections.abc import Mapping

import pandas as pd
import yaml

from artiscope import __version__
from artiscope.analyses import ANALYSES, built_analyses
from artiscope.config import Config
from artiscope.corpus.plan import user_files
from artiscope.page.blocks import Block, Bullets, Listing, Paragraph, Section, table
from artiscope.page.part import Part
from artiscope.sources.manifest import MANIFEST
from artiscope.support.files import read_json
from artiscope.support.provenance import LIBRARIES, version_of
from artiscope.support.resources import shipped
from artiscope.support.results import Results
from artiscope.tables import read_table


def methods_section(parts: list[Part], results: Results, config: Config, inputs: pd.DataFrame) -> Section:
    """`inputs` has each source and table with its checksum."""
    versions = ", ".join(f"{package} {version_of(package)}" for package in [*LIBRARIES, "snakemake"])
    shown = config.model_dump(mode="json", exclude_none=True, exclude=_idle_sections(config))
    settings = yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, default_flow_style=None)
    paragraphs = [text for part in parts for text in part.methods(results, config)]
    paragraphs.append(
        f"All analyses were made with artiscope {__version__}, a Snakemake workflow (Mölder et al., 2021), with the "
        f"random seed {config.seed}."
    )
    records = [Paragraph(f"Python {platform.python_version()}, {versions}."), *table("Inputs", inputs)]
    blocks: list[Block] = [
        *map(Paragraph, paragraphs),
        Section("References", [Bullets(list(map(Paragraph, references_in(" ".join(paragraphs)))))]),
        Section("Versions and checksums", records, folded=True),
        Section(
            "All settings, with defaults and presets filled in", [Listing(settings)], folded=True, is_printed=False
        ),
    ]
    return Section("Methods", blocks)


def _idle_sections(config: Config) -> set[str]:
    """The keys of the config that belong to analyses which are not built."""
    idle = set(ANALYSES) - set(built_analyses(config))
    return {key for key, section in config for analysis in idle if isinstance(section, analysis.settings)}


def references_in(text: str) -> list[str]:
    """Those that the text cites, as "Lobanov (1971)" or as "(Lobanov, 1971)"."""
    known = read_table(shipped("published")["references"])
    return [
        row.reference
        for row in known.itertuples()
        if f"{row.authors} ({row.year})" in text or f"{row.authors}, {row.year}" in text
    ]


def input_table(results: Results, config: Config, sources: list[str], checksums: Mapping[str, str]) -> pd.DataFrame:
    """Each entry's source and other files, with their checksums.

    `sources` has the result that stands for each entry's source. `checksums` are the other files', by path.
    """
    rows = []
    for entry, source in zip(config.entries, sources, strict=True):
        manifest = read_json(results.path(source) / MANIFEST)
        rows.append((entry.name, entry.source, manifest["sha256"]))
        as_given = dict(entry)
        rows += [(entry.name, f"{key}: {as_given[key]}", checksums[path]) for key, path in user_files(entry).items()]
    return pd.DataFrame(rows, columns=["for", "input", "SHA-256"])
