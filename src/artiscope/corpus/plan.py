"""The settings and files that the corpus stage's jobs depend on."""

from typing import Any

from artiscope.config import Corpus, Entry, Speaker
from artiscope.corpus.settings import AudioSettings, SpeakerLabelSettings
from artiscope.corpus.source_files import audio_files, label_files, track_files
from artiscope.sources.addresses import is_folder
from artiscope.sources.listing import Reading
from artiscope.support.resources import table_path


def section_of(entry: Entry) -> str:
    """The key of the config that the entry stands under."""
    return "speakers" if isinstance(entry, Speaker) else "corpora"


def label_settings(entry: Entry) -> dict[str, Any]:
    """The entry's keys that choose its recordings and read their labels."""
    return entry.part(SpeakerLabelSettings if isinstance(entry, Speaker) else AudioSettings)


def bite_recording(entry: Entry) -> str | None:
    """The recording that is of a bite plate, and not of speech."""
    return entry.bite_plane.recording if isinstance(entry, Speaker) and entry.bite_plane else None


def user_files(entry: Entry) -> dict[str, str]:
    """The paths of the files that an entry names besides its source, by their keys."""
    paths = {"labels": entry.labels, "corrections": entry.corrections, "pronunciations": entry.pronunciations}
    paths["metadata"] = entry.metadata and str(table_path("metadata", entry.metadata))
    if isinstance(entry, Corpus) and entry.train and entry.feature_table:
        paths["feature_table"] = str(table_path("features", entry.feature_table))
    elif isinstance(entry, Speaker) and entry.phones:
        paths["phones"] = str(table_path("phones", entry.phones))
    return {key: path for key, path in paths.items() if path}


def files_named(entry: Entry, *keys: str) -> list[Reading]:
    """What is read of the files that the entry gives under those keys."""
    paths = user_files(entry)
    return [label_files(paths[key]) if key == "labels" else Reading(paths[key]) for key in keys if key in paths]


def recordings_in_place(entry: Entry) -> Reading | None:
    """What is read of the entry's source, if that is a folder of the user's."""
    if not is_folder(entry.source):
        return None
    return track_files(entry.source, entry) if isinstance(entry, Speaker) else audio_files(entry.source)
