"""What the report says of each phone."""

from collections.abc import Iterator

import yaml

from artiscope.config import Config, Speaker
from artiscope.ema.analysis import PHONES
from artiscope.ema.report import symbols_of
from artiscope.english import listing
from artiscope.page.blocks import Block, Paragraph, Section, picture_files
from artiscope.page.part import About, Part, Remark
from artiscope.studies.phones.analysis import KINDS, PHONE_FIGURES
from artiscope.studies.phones.contexts import FEWEST_IN_A_CONTEXT, SIGNIFICANCE
from artiscope.studies.phones.mixtures import (
    FEWEST_TOKENS,
    LEAST_BIC,
    LEAST_DIP,
    LEAST_GAIN,
    LEAST_SHARE,
    LONG_TAIL,
    MIXTURES,
    TWO_KINDS,
)
from artiscope.studies.phones.tables import NEIGHBOURS_PULLS
from artiscope.studies.phones.view import VIEW_SCRIPT, VIEW_STYLE, Views
from artiscope.support.resources import shipped
from artiscope.support.results import Results


def _findings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    symbols = symbols_of(results, [speaker])
    blocks: list[Block] = []
    kinds = results.table(KINDS)
    sentences = []
    for shape, claim in ((TWO_KINDS, "are of two kinds"), (LONG_TAIL, "have a long tail")):
        if phones := [symbols[phone] for phone in kinds.phone[kinds["shape"] == shape].unique()]:
            sentences.append(f"On some channel, the tokens of [{' '.join(phones)}] {claim}.")
    if sentences:
        blocks.append(Paragraph(f"{' '.join(sentences)} That can hide a role ({results.name(KINDS)})."))
    blocks += picture_files(results, PHONE_FIGURES) if speaker.example_phones else []
    return [Section("Each phone", [*blocks, *Views(results, config, speaker).blocks()])]


def _remarks(results: Results, config: Config, speaker: Speaker) -> Iterator[Remark]:
    phones = results.table(PHONES)
    # A preset's examples need not be in a word list.
    preset = shipped("presets").get(str(speaker.preset).lower())
    suggested = yaml.safe_load(preset.read_bytes())["speakers"].get("example_phones", []) if preset else []
    if unknown := [phone for phone in speaker.example_phones if phone not in {*phones.phone, *phones.ipa, *suggested}]:
        yield Remark(f"`example_phones` lists {listing(unknown)}, which this speaker lacks.", section="")


def _methods(results: Results, config: Config) -> Iterator[str]:
    sentences = []
    if results.took(MIXTURES):
        sentences.append(
            f"For each phone with at least {FEWEST_TOKENS} tokens, a mixture of two Gaussians was fitted to each "
            "channel. It was preferred to one Gaussian if it lowered the Bayesian information criterion by at least "
            f"{LEAST_BIC} after allowing for the number of channels, raised the log-likelihood by {LEAST_GAIN:g} for "
            f"each token, and gave the rarer kind at least {LEAST_SHARE:.0%} of the tokens. It was called two kinds if "
            f"its density dipped by {LEAST_DIP:.0%} between two peaks, and otherwise a long tail."
        )
    if results.took(NEIGHBOURS_PULLS):
        sentences.append(
            f"The pull of a neighbour with at least {FEWEST_IN_A_CONTEXT} tokens was their distance from the phone's "
            f"other tokens, tested by Welch's t at the {SIGNIFICANCE:g} level, with Bonferroni's correction for the "
            "phone's neighbours."
        )
    if sentences:
        yield " ".join(sentences)


REPORT = Part(
    speaker=About(remarks=_remarks, findings=_findings), methods=_methods, style=VIEW_STYLE, script=VIEW_SCRIPT
)
