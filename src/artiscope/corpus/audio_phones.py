"""What an audio corpus's labels were taken for, as tables and in words."""

from collections import defaultdict

import pandas as pd

from artiscope.corpus.audio_spelling import AudioSpelling
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.phone_set import phone_classes
from artiscope.corpus.settings import SpellingSettings
from artiscope.corpus.spelling import Spelling
from artiscope.corpus.utterances import Utterance
from artiscope.english import listing
from artiscope.phonetics.alphabets import Alphabet
from artiscope.phonetics.kinds import CONSONANT
from artiscope.phonetics.vowels import VOWEL_CLASSES

_MOST_LISTED = 100


def with_classes(
    tokens: pd.DataFrame, utterances: list[Utterance], ledger: Ledger
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tokens with their `class`, and the table of phones. The ledger is told what was taken for what."""
    owners = {each.name: each.recording.speaker for each in utterances}
    spellings = {each.recording.speaker: each.spelling for each in utterances}
    speakers = tokens.utterance.map(owners)
    rows = []
    for speaker, labels in tokens.phone[tokens.kind == "speech"].groupby(speakers, sort=False):
        spelling = spellings[speaker]
        assert isinstance(spelling, AudioSpelling)
        for phone in sorted(set(labels)):
            rows.append((speaker, phone, spelling.symbol_of(phone), spelling.class_of(phone), spelling.alphabet))
    phones = pd.DataFrame(rows, columns=["speaker", "phone", "ipa", "class", "alphabet"])
    _note_kinds(phones, ledger)
    has_manner = (phones.alphabet == Alphabet.ARPABET) & (phones["class"] == CONSONANT)
    if has_manner.any():
        manners = phones.phone.str.lower().map(phone_classes("arpabet", Spelling(SpellingSettings())))
        phones["class"] = manners.where(has_manner).fillna(phones["class"])
    classes = pd.DataFrame({"speaker": speakers, "phone": tokens.phone}).merge(phones, how="left")["class"]
    tokens = tokens.assign(**{"class": classes.fillna("").to_numpy()})
    return tokens, phones.drop_duplicates("phone").sort_values("phone")[["phone", "ipa", "class"]]


def _note_kinds(phones: pd.DataFrame, ledger: Ledger) -> None:
    for alphabet, own in phones.groupby("alphabet", sort=False):
        labels = defaultdict(set)
        for phone, kind in zip(own.phone, own["class"], strict=True):
            labels["vowel" if kind in VOWEL_CLASSES else kind].add(phone)
        vowels, consonants, others = (listing(sorted(labels[kind]), _MOST_LISTED) for kind in ("vowel", CONSONANT, ""))
        ledger.notes.append(
            f"The labels of {listing(own.speaker.unique(), 6)} were read as {alphabet}. Taken for vowels: {vowels}. "
            f"Taken for consonants: {consonants}. To correct that, list a label in `vowels` or in `consonants`."
        )
        if labels[""]:
            ledger.warn(
                f"These labels are spelt as neither vowels nor consonants, and get no formants: {others}. If one is a "
                "vowel, list it in `vowels`."
            )
