"""The report's first section: what the study is, and what it found."""

from artiscope.config import Config
from artiscope.ema.analysis import SAMPLING
from artiscope.english import counted, joined, listing
from artiscope.page.blocks import Headline, Paragraph, Section
from artiscope.page.part import Part
from artiscope.sources.addresses import is_demo
from artiscope.support.results import Results

_TITLE = "Findings"
SYNTHETIC = "Synthetic data, whose results say nothing about real speech."
_LONGEST_LINE = 400


def headlines_of(parts: list[Part], results: Results, config: Config) -> list[Headline]:
    """The answers to the study's own questions come first."""
    headlines = [headline for part in parts for headline in part.headlines(results, config)]
    asked = [f"Comparison {comparison.name}" for comparison in config.comparisons]
    return sorted(headlines, key=lambda headline: headline.title not in asked)


def opening_section(results: Results, config: Config, headlines: list[Headline]) -> Section:
    """With a warning, if any of the data are synthetic."""
    text = _study(results, config)
    if synthetic := [entry.name for entry in config.entries if is_demo(entry.source)]:
        text += f" {listing(synthetic, 6)}: {SYNTHETIC}"
    return Section(_TITLE, [Paragraph(text, warning=bool(synthetic)), *headlines])


def _study(results: Results, config: Config) -> str:
    kinds: dict[str, list[int]] = {}
    for speaker in config.speakers:
        sampling = results.json(SAMPLING, speaker=speaker.name)
        kinds.setdefault("ultrasound" if sampling["points"] else "articulography", []).append(sampling["utterances"])
    parts = [
        f"{kind} of {counted(len(own), 'speaker')} ({counted(sum(own), 'recording')})" for kind, own in kinds.items()
    ]
    if config.corpora:
        parts.append(f"the audio of {joined(corpus.name for corpus in config.corpora)}")
    return f"This is a study of {joined(parts)}."


def found_lines(config: Config, headlines: list[Headline]) -> list[str]:
    """For the terminal."""
    lines = [f"{headline.title}: {headline.sentences[0]}" for headline in headlines]
    lines += [SYNTHETIC] * any(is_demo(entry.source) for entry in config.entries)
    return [line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE) for line in lines]
