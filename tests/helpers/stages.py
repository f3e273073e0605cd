"""What the workflow makes of one speaker or corpus. Each result is built by its rule when a test first asks for it."""

import tempfile
from functools import cached_property
from pathlib import Path

from in_process import build
from running import write_config

from artiscope.acoustics import analysis as acoustics
from artiscope.acoustics.vectors import Vectors
from artiscope.checks.verdicts import SessionError, Verdict
from artiscope.continuum import analysis as continuum
from artiscope.continuum.frames import FrameLabels
from artiscope.corpus import analysis as corpus
from artiscope.corpus.ledger import Ledger
from artiscope.corpus.tables import CorpusTables
from artiscope.ema import analysis as ema
from artiscope.ema.frames import Frames
from artiscope.ema.placement.fitting import Placement
from artiscope.ema.samples import Samples
from artiscope.ema.signals import Signals
from artiscope.errors import ArtiscopeError
from artiscope.roles.analysis import ROLES, role_settings
from artiscope.roles.lists import critical_lists
from artiscope.roles.settings import RoleSettings
from artiscope.studies.tokens import analysis as tokens
from artiscope.studies.tokens.table import read_token_table
from artiscope.support.files import read_json
from artiscope.tables import read_table
from artiscope.workflow.loading import load_config


def result(pattern, read=read_table):
    return cached_property(lambda self: read(self.path(pattern)))


def read_tokens(path):
    """With the channels as numbers, and the user's columns as text."""
    table = read_token_table(path)
    return table.astype(dict.fromkeys(read_json(path.with_name("sampling.json"))["channels"], float))


class Stages:
    """A study of one entry, which is called lab."""

    def __init__(self, section, folder, settings):
        self._scratch = tempfile.TemporaryDirectory()
        self._keys = {"section": section, "name": "lab", "speaker": "lab", "corpus": "lab", "aligned": "lab"}
        config = {"analyses": [], section: [{"name": "lab", "source": str(folder), **settings}]}
        self.config = load_config(config)
        write_config(Path(self._scratch.name), config)

    def path(self, pattern, **keys):
        name = "results/" + pattern.format_map(self._keys | keys)
        path = Path(self._scratch.name, name)
        try:
            if not path.exists():
                build(self._scratch.name, name)
        except ArtiscopeError as error:
            # The job has only added the name of its figure to that.
            if isinstance(error.__context__, SessionError):
                raise error.__context__ from None
            raise
        return path

    @cached_property
    def corpus(self):
        return CorpusTables(
            *(read_table(self.path(each)) for each in (corpus.UTTERANCES, corpus.TOKENS, corpus.PHONE_SET))
        )


class SpeakerStages(Stages):
    phones = result(corpus.PHONE_SET)
    frames = result(ema.FRAMES, Frames.load)
    findings = result(ema.QUALITY)
    placement = result(ema.PLACEMENT, Placement.load)
    verdicts = result(ema.TRACK_VERDICTS, lambda path: {each.check: each for each in Verdict.load_all(path)})
    ledger = result(ema.SPEAKER_LEDGER, Ledger.load)
    table = result(ema.MIDPOINTS)
    dropped = result(ema.DROPPED_TOKENS)
    outliers = result(ema.OUTLIERS)
    sensor_means = result(ema.SENSOR_MEANS)
    inventory = result(ema.PHONES)
    signals = result(ema.SIGNALS, Signals.load)
    samples = result(ema.SAMPLES, Samples.load)
    all_samples = result(ema.ALL_SAMPLES, Samples.load)
    sampling = result(ema.SAMPLING, read_json)
    without_metadata = result(tokens.WITHOUT_METADATA)
    trajectories = result(tokens.TRAJECTORIES)
    tokens = result(tokens.SPEAKER_TOKENS, read_tokens)

    @property
    def speaker(self):
        return self.config.speakers[0]

    @property
    def method(self):
        return RoleSettings(**role_settings(self.config, self.speaker))

    def roles(self, dimension=1, threshold=1.7):
        return read_table(self.path(ROLES, method="dfs", dimension=dimension, threshold=float(threshold)))

    def critical(self, dimension=1):
        return critical_lists(self.roles(dimension)).to_dict()


class CorpusStages(Stages):
    corpus_ledger = result(corpus.CORPUS_LEDGER, Ledger.load)
    vectors = result(acoustics.VECTORS, Vectors.load)
    ledger = result(acoustics.AUDIO_QUALITY_LEDGER, Ledger.load)
    # These need the three speakers of a split.
    labels = result(continuum.FRAME_LABELS, FrameLabels.load)
    last_ledger = result(continuum.AUDIO_LEDGER, Ledger.load)


def run_speaker(folder, **settings):
    """Up to the midpoints, so that any stop on the way is raised here."""
    stages = SpeakerStages("speakers", folder, settings)
    stages.path(ema.MIDPOINTS)
    return stages


def run_corpus(folder, *, until=acoustics.AUDIO_QUALITY_LEDGER, **settings):
    """Up to the check of the audio, unless another result is named."""
    stages = CorpusStages("corpora", folder, {"preset": "arpabet", **settings})
    stages.path(until)
    return stages
