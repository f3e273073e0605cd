"""The command's options, as the stages' settings, and the stages' messages in its terms."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from artiscope.alignment.settings import AlignerSettings, alignable
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.settings import AudioCheckSettings, AudioSettings
from artiscope.errors import ArtiscopeError

# The stages speak of the config's keys. These have a flag of the same name, and the next have another.
_SAME = ["align", "phone_tier", "pronunciations", "labels", "speaker_by", "vowels", "consonants", "silence", "speech"]
_SAME += ["label_offset", "label_stretch", "label_rate", "confirmed", "formant_ceiling"]
_FLAGS = {key: "--" + key.replace("_", "-") for key in _SAME}
_FLAGS |= {"audio_channel": "--channel", "prompt_tiers": "--prompt-tier", "speakers": "--exclude-speaker"}
_FLAGS |= {"front_end.model": "--encoder"}
# A key in a sentence, perhaps with a value; or a line of config that ends a stop.
_SETTING = re.compile(r"`([\w.]+)(?:: ([^`]+))?`|(?<=:  )(\w+): (\S+)")
_OTHER_ADVICE = {
    r"In the config, under '.*?': (.)": lambda found: found[1].upper(),
    r"`front_end.model`, or after --encoder": "--encoder",
    r"(recordings?) of '[^']*'": r"\1",
    r"Choose among them with `files.*": "Put the labels in subfolders that are named as the recordings' folders.",
    r", or its `text` in the metadata": "",
    r"(, or list it under | with:  | with )`?files: \{.*\}`?": "",
    r", or check `label_rate` and `track_rate`| and `track_rate`": "",
}


@dataclass(frozen=True)
class Options:
    """Under their own names."""

    output: Path
    channel: int | None = None
    force: bool = False
    align: str | None = None
    pronunciations: Path | None = None
    labels: Path | None = None
    phone_tier: str | None = None
    prompt_tier: Sequence[str] = ()
    speaker_by: str | None = None
    exclude_speaker: Sequence[str] = ()
    vowels: Sequence[str] = ()
    consonants: Sequence[str] = ()
    silence: Sequence[str] = ()
    speech: Sequence[str] = ()
    label_offset: float = 0.0
    label_stretch: float = 1.0
    label_rate: float | None = None
    confirmed: Sequence[str] = ()
    formant_ceiling: int | None = None
    encoder: Path | None = None

    def __post_init__(self) -> None:
        try:
            alignable(self.align)
        except ValueError as error:
            raise ArtiscopeError(f"--align {self.align}: {error}.") from None
        if not self.align and (self.pronunciations or self.prompt_tier):
            raise ArtiscopeError("--pronunciations and --prompt-tier are for the aligner. Add --align english.")

    @property
    def for_the_corpus(self) -> AudioSettings:
        """As a corpus with `train: false` would have them."""
        lists = {key: list(getattr(self, key)) for key in ("vowels", "consonants", "silence", "speech")}
        alike = {key: getattr(self, key) for key in _SAME if key in AudioSettings.model_fields}
        others = {
            "train": False,
            "audio_channel": self.channel,
            "labels": self.labels and str(self.labels),
            "prompt_tiers": list(self.prompt_tier),
            "speakers": {"exclude": list(self.exclude_speaker)},
        }
        return AudioSettings.model_validate(alike | lists | others)

    @property
    def for_the_checks(self) -> AudioCheckSettings:
        """Those of the labels' timing."""
        clock = {"label_offset": self.label_offset, "label_stretch": self.label_stretch}
        return AudioCheckSettings.model_validate(clock | {"confirmed": list(self.confirmed)})

    @property
    def for_the_aligner(self) -> AlignerSettings:
        """It writes ARPAbet."""
        words = str(self.pronunciations) if self.pronunciations else None
        return AlignerSettings(audio_channel=self.channel, pronunciations=words, is_corpus=True, is_mocha=False)


def with_flags(message: str) -> str:
    """A stage's message, as it applies to the command."""
    for advice, other in _OTHER_ADVICE.items():
        message = re.sub(advice, other, message)  # type: ignore[call-overload]
    return _SETTING.sub(_as_flag, message)


def _as_flag(found: re.Match[str]) -> str:
    key = found[1] or found[3]
    value = (found[2] or found[4] or "").strip("[]")
    return f"{_FLAGS[key]} {value}".strip() if key in _FLAGS else found[0]


@contextmanager
def speaking_of_flags() -> Iterator[None]:
    """In every stop, and in what the stages note in their ledgers."""

    def reword(record: logging.LogRecord) -> bool:
        record.msg, record.args = with_flags(record.getMessage()), ()
        return True

    logger = logging.getLogger(Ledger.__module__)
    logger.addFilter(reword)
    try:
        yield
    except ArtiscopeError as error:
        raise ArtiscopeError(with_flags(str(error))) from None
    finally:
        logger.removeFilter(reword)
