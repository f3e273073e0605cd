"""What the report says of a corpus's recordings: what was analysed, checked and left out."""

from collections.abc import Iterator

from artiscope.acoustics.analysis import AUDIO_CHECKS, AUDIO_QUALITY, AUDIO_QUALITY_LEDGER, EXCLUDED_AUDIO
from artiscope.checks.report import FINDINGS_TITLE, check_remarks, findings_in_words, session_checks
from artiscope.config import Config, Corpus
from artiscope.continuum.analysis import AUDIO_LEDGER, CONTINUUM_FIGURES
from artiscope.continuum.vowels.analysis import ABOUT_TOKENS, SCORED_TOKENS, VOWEL_FIGURES
from artiscope.continuum.vowels.tokens import vowels_of
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.report import by_reason, ledger_paragraphs, ledger_remarks
from artiscope.page.blocks import Block, Paragraph, Section, table
from artiscope.page.part import Remark
from artiscope.support.results import Results


def corpus_ledger(results: Results, corpus: Corpus) -> Ledger:
    """With all that the stages have noted."""
    ledger = Ledger.load(results.path(AUDIO_LEDGER if corpus.train else AUDIO_QUALITY_LEDGER))
    ledger.notes += results.json(ABOUT_TOKENS)["notes"]
    return ledger


def recordings(results: Results, config: Config, corpus: Corpus) -> list[Block]:
    """For the section of that name."""
    ledger = corpus_ledger(results, corpus)
    by_speaker = vowels_of(results.table(SCORED_TOKENS)).groupby("speaker", sort=False)
    speakers = by_speaker.agg(
        recordings=("utterance", "nunique"), vowels=("f1", "count"), ceiling=("ceiling", "median")
    )
    findings = findings_in_words(results, AUDIO_QUALITY)
    left_out: Block = Paragraph("No utterance was left out.")
    if ledger.excluded:
        reasons = table(results.name(EXCLUDED_AUDIO), by_reason(results.table(EXCLUDED_AUDIO)))
        left_out = Section(f"Utterances left out: {len(ledger.excluded)}", reasons, folded=True)
    caption = "Vowel tokens with formants, and the formant ceiling in Hz"
    return [
        *ledger_paragraphs(ledger),
        Section("Each speaker", table(caption, speakers.reset_index(), 0), folded=True),
        session_checks(results, AUDIO_CHECKS, CONTINUUM_FIGURES if corpus.train else VOWEL_FIGURES),
        *([Section(FINDINGS_TITLE, findings, folded=True)] if findings else []),
        left_out,
    ]


def recording_remarks(results: Results, corpus: Corpus) -> Iterator[Remark]:
    """For the section on what needs attention."""
    yield from ledger_remarks(corpus_ledger(results, corpus), corpus)
    yield from check_remarks(results, AUDIO_CHECKS, AUDIO_QUALITY)
