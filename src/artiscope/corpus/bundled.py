"""The recordings in a source's track files. Most files are one, and a table may hold many."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from artiscope.corpus.recordings import Recording, folder_of, readable
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.aaa import Exported, Moment, Prompt, is_aaa_export, read_prompt_file
from artiscope.formats.bundles import read_bundle
from artiscope.formats.csv_track import beginning_of
from artiscope.formats.deeplabcut import video_stem

_NO_ROWS = "(no rows)"


def track_recordings(root: Path, tracks: list[Path], files: list[Path]) -> list[Recording]:
    """`files` are all that are read in the source."""
    recordings = []
    exports: dict[Path, list[Path]] = defaultdict(list)
    for path in tracks:
        if is_aaa_export(beginning_of(path)):
            exports[path.parent].append(path)
            continue
        members = list(read_bundle(path).rows) if path.exists() else []
        folder = folder_of(path, root)
        recordings += [Recording(path, folder, readable(member), member=member) for member in members]
        recordings += [] if members else [Recording(path, folder, readable(video_stem(path.stem)))]
    texts = [file for file in files if file.suffix.lower() == ".txt"]
    for home, paths in exports.items():
        own = [file for file in texts if file.is_relative_to(home) or len(exports) == 1]
        recordings += _of_exports(root, paths, {file: prompt for file in own if (prompt := read_prompt_file(file))})
    return recordings


def _of_exports(root: Path, paths: list[Path], prompts: dict[Path, Prompt]) -> Iterator[Recording]:
    """Each is named as its file of the prompt is. Rows without such a file are named by their time."""
    by_minute: dict[Moment, dict[Path, Prompt]] = defaultdict(dict)
    for text, prompt in sorted(prompts.items(), key=lambda each: each[1].moment.second or 0):
        own = by_minute[prompt.moment._replace(second=None)]
        if twins := [other for other in own if own[other].moment == prompt.moment]:
            problem = f"it has the same date and time as {twins[0].name}, so their rows cannot be told apart"
            raise FileError(text, problem, "Remove the one that is a copy, or correct its second line.")
        own[text] = prompt
    claimed: set[Path | None] = set()
    for path in paths:
        exported = read_bundle(path).exported
        files = _files_of(exported, by_minute)
        if not files:
            fix = (
                "Put the .txt file that AAA writes for each recording beside its labels. Its second line is that time."
            )
            raise FileError(
                path, f"no .txt file has the time of any of its recordings, such as {listing(exported, 1)}", fix
            )
        for member in exported:
            file = files.get(member)
            if file and file in claimed:
                raise FileError(path, f"the recording of {member} is in another export too", "Keep one of them.")
            claimed.add(file)
            stem = readable(file.stem if file else member.replace("/", "-"))
            yield Recording(path, folder_of(file or path, root), stem, member=member, is_stretch=True)
    for text in sorted(prompts.keys() - claimed):
        yield Recording(paths[0], folder_of(text, root), readable(text.stem), member=_NO_ROWS)


def _files_of(exported: dict[str, Exported], by_minute: dict[Moment, dict[Path, Prompt]]) -> dict[str, Path]:
    """Where a spreadsheet has dropped the seconds, those of one minute and one prompt are paired in their order."""
    alike = defaultdict(list)
    for member, each in exported.items():
        alike[each.prompt].append(member)
    files: dict[str, Path] = {}
    for (text, moment), members in alike.items():
        offered = by_minute.get(moment._replace(second=None), {})
        if moment.second is None:
            fitting = [file for file, prompt in offered.items() if text in ("", prompt.text)]
        else:
            fitting = [file for file, prompt in offered.items() if prompt.moment == moment]
        if len(fitting) == len(members):
            files |= dict(zip(members, fitting, strict=True))
    return files
