"""From a front end's settings to the thing that makes its vectors."""

from pathlib import Path
from typing import Any

from artiscope.acoustics.encoder_files import describe_encoder, encoder_folder, weights_checksum
from artiscope.acoustics.front_end import FrontEnd
from artiscope.acoustics.mfcc import MFCC_SETTINGS, Mfcc
from artiscope.acoustics.settings import Encoder
from artiscope.errors import FileError


def front_end_settings(encoder: Encoder | None) -> dict[str, Any]:
    """All that decides the vectors: of that encoder, or of MFCCs if there is none."""
    return describe_encoder(encoder.model, encoder.layer) if encoder else MFCC_SETTINGS


def open_front_end(settings: dict[str, Any], threads: int | None = None, folder: Path | None = None) -> FrontEnd:
    """`folder` has the encoder's files, if they are not where the settings say."""
    if settings["name"] == "mfcc":
        return Mfcc()
    files = encoder_folder(str(folder)) if folder else encoder_folder(settings["model"], settings["revision"])
    if weights_checksum(files) != settings["weights_sha256"]:
        raise FileError(
            files,
            "its weights are not those that the continuums were trained with",
            f"Get the weights of {settings['model']} whose SHA-256 is {settings['weights_sha256']}, or train again.",
        )
    from artiscope.acoustics import encoder

    return encoder.Encoder(files, settings["layer"], settings["width"], threads)
