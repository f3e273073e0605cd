"""The `artiscope` command."""

import argparse
import io
import logging
import math
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from artiscope import __version__
from artiscope.errors import ArtiscopeError, FileError
from artiscope.support import limits
from artiscope.support.files import write_text
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.support.system import become, user_cache, write_any_letter

# What each option of `init` writes, with each file's original.
_STUDIES = {
    "vowels": ({"config.yaml": "data/studies/vowels.yaml"}, "a study of vowels, from audio alone"),
    "timit": ({"config.yaml": "data/studies/timit.yaml"}, "continuums from the free TIMIT sample, for `predict`"),
    "papers": (
        {"config.yaml": "config.papers.yaml", "data/corrections/msak0.tsv": "data/corrections/msak0.tsv"},
        "the two papers' study, in place of the demo",
    ),
    "slurm": (
        {"profiles/slurm/config.yaml": "profiles/slurm/config.yaml"},
        "write only the Slurm profile, to profiles/slurm",
    ),
}
_KINDS_OF_LABEL = {"vowels": "vowels", "consonants": "consonants", "silence": "pauses", "speech": "phones"}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. The arguments are the process's own, unless they are given."""
    write_any_letter()
    given = list(sys.argv[1:] if arguments is None else arguments)
    # Everything after `run` is Snakemake's, except for a lone request for help.
    if given[:1] == ["run"] and given[1:] not in (["-h"], ["--help"]):
        command = run_command(given[1:])
        if user_cache("snakemake") is None:
            os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake/cache").resolve())
        become(command)
    options = _parser().parse_args(given)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("artiscope").setLevel(logging.INFO)
    try:
        if options.command == "init":
            init(options.folder, options.study)
        else:
            from artiscope.continuum.prediction.command import predict_files
            from artiscope.continuum.prediction.options import Options

            chosen = {field.name: getattr(options, field.name) for field in fields(Options)}
            predict_files(options.models, options.audio, Options(**chosen))
    except (ArtiscopeError, OSError) as error:
        sys.exit(f"artiscope: {error}")
    except KeyboardInterrupt:
        sys.exit("artiscope: stopped.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="artiscope", description="Critical articulators and feature continuums.")
    parser.add_argument("--version", action="version", version=f"artiscope {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    init = commands.add_parser("init", help="write a commented config.yaml; never overwrites")
    init.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: the current folder")
    kind = init.add_mutually_exclusive_group()
    for study, (_, description) in _STUDIES.items():
        kind.add_argument(f"--{study}", dest="study", action="store_const", const=study, help=description)
    commands.add_parser(
        "run",
        help="run the workflow in the current folder",
        description="Run the workflow on config.yaml in the current folder, on all cores unless --cores, --jobs or "
        "a profile says otherwise. Further arguments go to Snakemake, as in: "
        "artiscope run --dry-run --configfile other.yaml",
    )
    predict = commands.add_parser("predict", help="score new audio with trained continuums")
    predict.add_argument("models", type=Path, help="a folder such as results/continuum/<corpus>")
    predict.add_argument("audio", type=Path, nargs="+", help="WAV, FLAC, AIFF, MP3, OGG, SPHERE or MVIEW files")
    predict.add_argument("-o", "--output", type=Path, default=Path("predictions"), help="default: predictions")
    predict.add_argument("--channel", type=int, choices=range(1, 65), metavar="N", help="audio channel, from 1")
    predict.add_argument("--force", action="store_true", help="replace existing results; edited ones are set aside")
    predict.add_argument("--align", metavar="english", help="make labels from the prompts beside the audio")
    predict.add_argument("--pronunciations", type=Path, metavar="FILE", help="of words that the aligner lacks")
    predict.add_argument("--labels", type=Path, metavar="FOLDER", help="labels that replace those beside the audio")
    predict.add_argument("--phone-tier", metavar="NAME", help="the TextGrids' tier of phones, if that is in doubt")
    predict.add_argument(
        "--prompt-tier", action="append", default=[], metavar="NAME", help="a tier of prompts; may be repeated"
    )
    predict.add_argument("--formant-ceiling", type=_ceiling, metavar="HZ", help="default: found for each speaker")
    predict.add_argument(
        "--speaker-by", choices=["folder", "file"], help="what has speakers of its own; default: folder"
    )
    predict.add_argument("--exclude-speaker", action="append", default=[], metavar="NAME", help="may be repeated")
    for key, meaning in _KINDS_OF_LABEL.items():
        listed: dict[str, Any] = {"action": "extend", "type": str.split, "default": [], "metavar": "'A B'"}
        predict.add_argument(f"--{key}", **listed, help=f"labels that are {meaning}, whatever their spelling")
    predict.add_argument("--label-offset", type=_number, default=0.0, metavar="S", help="added to the labels' times")
    predict.add_argument("--label-stretch", type=_positive, default=1.0, metavar="X", help="multiplies those times")
    predict.add_argument("--label-rate", type=_positive, metavar="HZ", help="of labels that count samples")
    predict.add_argument("--confirmed", action="append", default=[], choices=["timing"], help="overrule that check")
    predict.add_argument("--encoder", type=Path, metavar="FOLDER", help="the pretrained front end's files")
    return parser


def _number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return float(text)
    raise argparse.ArgumentTypeError("give a number, with a point before any decimals")


def _positive(text: str) -> float:
    if _number(text) <= 0:
        raise argparse.ArgumentTypeError("give a number above zero")
    return float(text)


def _ceiling(text: str) -> int:
    lowest, highest = limits.FORMANT_CEILING_HZ
    if not (text.isdecimal() and lowest <= int(text) <= highest):
        raise argparse.ArgumentTypeError(f"give a whole number of Hz from {lowest} to {highest}")
    return int(text)


def run_command(arguments: Sequence[str]) -> list[str]:
    """The call of Snakemake that `artiscope run` stands for."""
    given = ["--snakefile", str(WORKFLOW_DIR / "Snakefile"), *arguments]
    cores = [] if _sets_parallelism(given) else ["--cores=all"]
    return [sys.executable, "-m", "snakemake", *cores, *given]


def _sets_parallelism(arguments: list[str]) -> bool:
    """Whether the arguments, or a profile, say how much may run at once. Snakemake's own parser knows the spellings."""
    from snakemake.cli import parse_args

    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            _, options = parse_args(arguments)
    except (Exception, SystemExit):
        return True  # Snakemake will say what is wrong.
    return options.cores is not None or options.jobs is not None


def init(folder: Path, study: str | None) -> None:
    """Write a study's first files, or else the demo's, unless any of them exists."""
    copies = _STUDIES[study][0] if study else {"config.yaml": "config.yaml"}
    for name in copies:
        if os.path.lexists(folder / name):
            raise FileError(
                folder / name, "it exists already, so nothing was written", "Move it, or use another folder."
            )
    for name, original in copies.items():
        write_text(folder / name, (WORKFLOW_DIR / original).read_text(encoding="utf-8"))
        print(f"Wrote {folder / name}")
