"""What goes with each recording that is given: its labels, or its prompts."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from artiscope.alignment.prompts import Prompts, read_prompt, timed_prompts, whole_prompt
from artiscope.continuum.prediction.frame_files import is_of_scores
from artiscope.corpus.label_files import is_timed
from artiscope.corpus.recordings import readable
from artiscope.corpus.source_files import TRANSCRIPT_SUFFIXES, label_files
from artiscope.english import listing
from artiscope.errors import FileError
from artiscope.formats.labels import LABEL_SUFFIXES, LabelFile, require_no_elan_file
from artiscope.formats.mview import has_mview_labels
from artiscope.formats.tiers import TierChoice

_SUFFIXES = tuple(suffix for suffix in LABEL_SUFFIXES if suffix not in (".mlf", ".mat"))


class Finder:
    """Files go with the recording of their stem, whatever their letter case."""

    def __init__(self, audio: Collection[Path], replacements: Path | None, tiers: TierChoice) -> None:
        self._tiers = tiers
        self._listing = cache(self._by_name)
        self._replacements = self._shared_out(replacements, audio) if replacements else {}

    def labels(self, audio: Path) -> LabelFile | None:
        """The first timed label file, or an MVIEW file's own."""
        for stem in self._stems(audio):
            for file in self._find(stem, _SUFFIXES):
                if is_timed(file, self._tiers) and not is_of_scores(file):
                    return LabelFile(file, words=next(iter(self._find(stem, (".wrd",))), None))
        return LabelFile(audio) if audio.suffix.lower() == ".mat" and has_mview_labels(audio) else None

    def prompts(self, audio: Path) -> Prompts:
        """For a recording without labels. Raises `FileError` if there are none."""
        if textgrid := self._textgrid(audio):
            return timed_prompts(textgrid, self._tiers)
        offered = [read_prompt(file) for stem in self._stems(audio) for file in self._find(stem, TRANSCRIPT_SUFFIXES)]
        return whole_prompt(audio, offered, "Add a .txt file of the same stem.")

    def require_nothing_unread(self, audio: Path) -> None:
        """For a recording without labels that is not to be aligned."""
        if textgrid := self._textgrid(audio):
            raise FileError(textgrid, "it holds prompts, not phones", "To align them, set `align: english`.")
        require_no_elan_file(audio)

    def _textgrid(self, audio: Path) -> Path | None:
        found = (file for stem in self._stems(audio) for file in self._find(stem, (".textgrid",)))
        return next((file for file in found if not is_of_scores(file)), None)

    def _stems(self, audio: Path) -> list[Path]:
        return [*filter(None, [self._replacements.get(audio)]), audio.with_suffix("")]

    def _find(self, stem: Path, suffixes: tuple[str, ...]) -> list[Path]:
        files = self._listing(stem.parent)
        return [files[key] for suffix in suffixes if (key := _folded(f"{stem.name}{suffix}")) in files]

    @staticmethod
    def _by_name(folder: Path) -> dict[str, Path]:
        with suppress(OSError):
            return {_folded(file.name): file for file in folder.iterdir()}
        return {}

    def _shared_out(self, folder: Path, audio: Collection[Path]) -> dict[Path, Path]:
        """For each recording that has labels below `folder`, their path without its suffix.

        Labels in subfolders go with the recording that lies in folders of those names.
        """
        if not folder.is_dir():
            raise FileError(folder, "it is no folder", "Check --labels.")
        stems = defaultdict(set)
        for file in label_files(folder).files():
            if file.suffix.lower() in _SUFFIXES:
                stems[_folded(file.stem)].add(file.with_suffix(""))
        owners = defaultdict(list)
        for path in audio:
            ranks = {stem: _fit(stem.relative_to(folder), path) for stem in stems[_folded(path.stem)]}
            best = [stem for stem, rank in ranks.items() if rank and rank == max(ranks.values())]
            if len(best) > 1:
                raise FileError(path, f"it has labels in {listing(sorted(best))}", "Name one folder in --labels.")
            for stem in best:
                owners[stem].append((ranks[stem], path))
        if not owners:
            fix = "Name the files as the recordings are, and any subfolders as the recordings' folders."
            raise FileError(folder, "no label file here matches a recording that is given", fix)
        replacements = {}
        for stem, claims in owners.items():
            closest = [path for rank, path in claims if rank == max(claims)[0]]
            if len(closest) > 1:
                fix = "Put the labels in subfolders that are named as the recordings' folders."
                raise FileError(stem, f"these labels could be those of {listing(closest)}", fix)
            replacements[closest[0]] = stem
        self._require_recordings(folder, {stem for own in stems.values() for stem in own}, replacements, audio)
        return replacements

    def _require_recordings(
        self, folder: Path, stems: set[Path], replacements: dict[Path, Path], audio: Collection[Path]
    ) -> None:
        """A misnamed file would be passed over. Those of recordings that are not given now are no fault."""
        homes = {path.parent for path in audio}
        present = {_folded(file.stem) for home in homes for file in self._listing(home).values()}
        in_use = {stem.parent for stem in replacements.values()}
        home_names = {_folded(home.name) for home in homes}
        own = [stem for stem in stems if stem.parent in in_use or _folded(stem.parent.name) in home_names]
        if lost := sorted(stem.relative_to(folder) for stem in own if _folded(stem.name) not in present):
            fix = "Name each as its recording is, or move it elsewhere."
            raise FileError(folder, f"these labels match no recording: {listing(lost, 12)}", fix)


def _folded(name: str) -> str:
    return readable(name).casefold()


def _fit(labels: Path, audio: Path) -> tuple[int, ...]:
    """Empty unless the labels' subfolders are all on the audio's path, in order. More and nearer ones fit better."""
    above = [_folded(name) for name in reversed(audio.parent.parts)]
    distance = 0
    for name in reversed(labels.parent.parts):
        if _folded(name) not in above[distance:]:
            return ()
        distance = above.index(_folded(name), distance) + 1
    return len(labels.parent.parts), -distance
