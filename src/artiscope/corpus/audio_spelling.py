"""The spelling of one speaker of an audio corpus, for whom no phone table says which labels are vowels."""

from collections.abc import Collection

from artiscope.corpus.settings import AudioSettings, SpellingSettings
from artiscope.corpus.spelling import Spelling
from artiscope.phonetics.alphabets import Alphabet
from artiscope.phonetics.kinds import CONSONANT
from artiscope.phonetics.vowels import VOWEL_CLASSES, qualities_of

# These mark pauses in some corpora, and are phones in CELEX.
_PHONES_OF_DISC = ("#", "_")


class AudioSpelling(Spelling):
    """Where models are trained, the feature table names the phones, so labels keep their case, stress and tone."""

    def __init__(self, settings: AudioSettings, labels: Collection[str]) -> None:
        """`labels` are all of the speaker's, as they are written."""
        speech = [*settings.speech, *settings.vowels, *settings.consonants]
        exact = Spelling(SpellingSettings(silence=settings.silence, ignore=settings.ignore, speech=speech))
        phones = {exact.normal(label) for label in labels}
        phones = {phone for phone in phones if exact.is_speech(phone)}
        phones |= set(_PHONES_OF_DISC).intersection(labels).difference(settings.silence)
        self.alphabet = Alphabet.ARPABET if settings.spelling == "arpabet" else Alphabet.of(phones)
        self._drops_tones = not settings.train
        changes: dict[str, object] = {"speech": speech}
        if self.alphabet is Alphabet.DISC:
            changes["speech"] = [*speech, *_PHONES_OF_DISC]
        if self.alphabet is Alphabet.ARPABET and not settings.train:
            changes["spelling"] = "arpabet"
        super().__init__(settings.model_copy(update=changes))
        self._vowels = {self.normal(label) for label in settings.vowels}
        self._consonants = {self.normal(label) for label in settings.consonants}

    def normal(self, label: str) -> str:
        """Without its tone too, unless `speech` lists it with that."""
        normal = super().normal(label)
        return self.alphabet.split_tone(normal)[0] if self._drops_tones and label not in self._as_written else normal

    def tone_of(self, label: str) -> str:
        """That of a label as it is written."""
        return self.alphabet.split_tone(super().normal(label))[1]

    def symbol_of(self, phone: str) -> str:
        """For figures."""
        return self.alphabet.vowel_symbol(phone) or phone

    def class_of(self, phone: str) -> str:
        """A vowel, a diphthong or a consonant; empty if its spelling does not show which."""
        symbol = self.alphabet.vowel_symbol(phone)
        if phone not in self._consonants and (symbol or phone in self._vowels):
            return VOWEL_CLASSES[qualities_of(symbol) > 1]
        return CONSONANT if phone in self._consonants or self.alphabet.is_consonant(phone) else ""
