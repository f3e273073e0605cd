"""From the mapping in a YAML file to a checked `Config`, with presets filled in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from artiscope.alignment.analysis import ALIGNED
from artiscope.config import Config, Speaker
from artiscope.corpus.plan import user_files
from artiscope.corpus.settings import MatrixSettings
from artiscope.english import listing, suggestion
from artiscope.errors import ArtiscopeError
from artiscope.gestures.analysis import PRAAT_FILES
from artiscope.sources.addresses import is_local, without_secrets
from artiscope.support.resources import shipped
from artiscope.support.settings import listed

_ENTRIES = ("speakers", "corpora")
_SHARED = "every_speaker"
_FOLDERS = ("labels", "landmarks")


def load_config(given: Mapping[str, Any], files: Sequence[Path | str] = ()) -> Config:
    """Check a config and the paths in it. `files` are the YAML files that it came from."""
    problems = [problem for file in files for problem in _yaml_traps(yaml.compose(Path(file).read_bytes()))]
    expanded = _without_blanks(dict(given))
    shared = _shared_keys(expanded.pop(_SHARED, None), problems)
    if isinstance(speakers := expanded.get("speakers"), list):
        expanded["speakers"] = [_with_shared(entry, shared) for entry in speakers]
    for section in _ENTRIES:
        if isinstance(entries := expanded.get(section), list):
            expanded[section] = [_with_preset(section, index, entry, problems) for index, entry in enumerate(entries)]
    if not problems:
        try:
            config = Config.model_validate(expanded)
        except ValidationError as error:
            problems = _explain(error)
        else:
            if not (problems := _path_problems(config)):
                return config
    message = f"{listing(files) if files else 'The config'}: " + "\n  ".join(problems)
    # An address may be quoted in any of them: as a value under the wrong key, say, or as a key.
    raise ArtiscopeError(re.sub(r"\w+:/[^\s`']*", lambda address: without_secrets(address[0]), message))


def _yaml_traps(node: yaml.Node | None, depth: int = 0) -> list[str]:
    """Without a word, YAML keeps only the last of two equal keys, and reads 010 as eight."""
    if isinstance(node, yaml.ScalarNode) and node.tag.endswith(":int") and re.fullmatch(r"0\d+", node.value):
        return [f"line {node.start_mark.line + 1}: YAML does not keep the zeros of {node.value}. Put it in quotes."]
    if not isinstance(node, yaml.CollectionNode) or depth > 8:
        return []
    problems = []
    children = node.value
    if isinstance(node, yaml.MappingNode):
        names = [key.value for key, _ in node.value]
        children = [part for pair in node.value for part in pair]
        problems = [
            f"line {key.start_mark.line + 1} gives `{key.value}` a second time. Merge the two."
            for index, (key, _) in enumerate(node.value)
            if key.value in names[:index]
        ]
    return problems + [problem for child in children for problem in _yaml_traps(child, depth + 1)]


def _without_blanks(config: dict[str, Any]) -> dict[str, Any]:
    """A section whose lines are all commented out takes its defaults."""
    return {key: value for key, value in config.items() if value is not None or key not in Config.model_fields}


def _shared_keys(shared: Any, problems: list[str]) -> dict[str, Any]:
    """Checked here, so that a mistake is reported once and where it stands."""
    if shared is None:
        return {}
    if not isinstance(shared, dict) or "name" in shared:
        problems.append(f"`{_SHARED}` should hold a speaker's keys, without `name` and without a leading dash.")
        return {}
    # Only the whole config shows whether keys that go together are both there.
    partial = {key: value for key, value in shared.items() if key not in ("scored_by", *MatrixSettings.model_fields)}
    own: list[str] = []
    trial = _with_preset("speakers", 0, {"name": "any", "source": "any"} | partial, own)
    try:
        Config.model_validate({"speakers": [trial]})
    except ValidationError as error:
        own += _explain(error)
    problems += [problem.replace("speakers[0]", _SHARED) for problem in own]
    return {} if own else shared


def _with_shared(entry: Any, shared: dict[str, Any]) -> Any:
    """An entry's own keys win. Only `attributes` are merged."""
    if not isinstance(entry, dict):
        return entry
    merged = shared | entry
    if isinstance(entry.get("attributes"), dict):
        merged["attributes"] = shared.get("attributes", {}) | entry["attributes"]
    return merged


def _with_preset(section: str, index: int, entry: Any, problems: list[str]) -> Any:
    if not isinstance(entry, dict):
        return entry
    preset: dict[str, Any] = {}
    if name := str(entry.get("preset") or "").strip().lower():
        presets = _presets(section)
        preset = presets.get(name) or {}
        if not preset:
            known = [stem for stem, settings in presets.items() if settings]
            problems.append(
                f"{section}[{index}].preset: '{name}' is no preset for {section}. {suggestion(name, known)}"
            )
    if entry.get("align") and "phones" not in preset | entry:
        # The aligner writes ARPAbet.
        preset = _presets(section)["arpabet"] | preset
    merged = preset | entry
    if isinstance(entry.get("files"), dict) and "files" in preset:
        # What a preset leaves out stays out: TIMIT's shared sentences would be in both training and test.
        own = listed(entry["files"].get("exclude") or [])
        excluded = [*preset["files"].get("exclude", []), *own] if isinstance(own, list) else own
        merged["files"] = preset["files"] | entry["files"] | {"exclude": excluded}
    if isinstance(chosen := entry.get("sensors"), list):
        in_files = preset.get("sensors", {})
        merged["sensors"] = {str(sensor): in_files.get(str(sensor), sensor) for sensor in chosen}
    return merged


def _presets(section: str) -> dict[str, Any]:
    return {stem: yaml.safe_load(path.read_bytes()).get(section) for stem, path in shipped("presets").items()}


def _explain(error: ValidationError) -> list[str]:
    errors = error.errors()
    misspelt_in = {e["loc"][:-1] for e in errors if e["type"] == "extra_forbidden"}
    problems = []
    for detail in errors:
        location = detail["loc"]
        kind = detail["type"]
        value = detail["input"]
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
        if kind == "extra_forbidden":
            problems.append(f"unknown key `{key}`. {suggestion(str(location[-1]), _keys_at(location[:-1]))}")
        elif kind == "missing":
            if location[:-1] not in misspelt_in:
                problems.append(f"`{key}` is missing. Add it.")
        else:
            message = re.sub("^Value error, | or instance of .*", "", detail["msg"]).replace(
                "Input should", "it should"
            )
            value = without_secrets(value) if isinstance(value, str) else value
            shown = "" if isinstance(value, dict | list) else f" is {value!r}"
            subject = f"`{key}`{shown}: " if key else ""
            problems.append(f"{subject}{message}{'' if message.endswith('?') else '.'}{_hint(kind, value)}")
    return problems


def _hint(kind: str, value: Any) -> str:
    if kind == "string_type" and not isinstance(value, dict | list):
        return " Put it in quotes: YAML reads words such as no, on and null as something else."
    if kind == "float_parsing" and "," in str(value):
        return " Write a decimal point, not a comma, and put a list in [ ]."
    return ""


def _keys_at(location: Sequence[int | str]) -> list[str]:
    model: type[BaseModel] = Config
    for part in location:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    keys = [field.serialization_alias or name for name, field in model.model_fields.items()]
    return keys + ([] if location else [_SHARED])


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)


def _path_problems(config: Config) -> list[str]:
    if not (config.speakers or config.corpora):
        return ["there is nothing to analyse. Add an entry under `speakers` or `corpora`."]
    problems = []
    for section, entries in config.sections.items():
        for index, entry in enumerate(entries):
            paths = user_files(entry) | ({"source": entry.source} if is_local(entry.source) else {})
            if isinstance(entry, Speaker) and entry.landmarks:
                paths["landmarks"] = entry.landmarks
            for key, path in paths.items():
                if problem := _path_problem(key, Path(path), Path(config.results_dir)):
                    problems.append(f"`{section}[{index}].{key}`: {without_secrets(path)} {problem}")
    return problems


def _path_problem(key: str, path: Path, results: Path) -> str | None:
    if not path.exists():
        return f"does not exist. Correct the path, which is relative to {Path.cwd()}."
    if key != "source" and path.is_dir() != (key in _FOLDERS):
        return f"is not a {'folder' if key in _FOLDERS else 'file'}. Correct the path."
    if results.resolve().is_relative_to(path.resolve()):
        return "contains the results folder. Put the recordings in a folder of their own, or change `results_dir`."
    if key == "landmarks" and path.resolve().is_relative_to(results.resolve() / Path(PRAAT_FILES).parts[0]):
        return "is among the results, which a run may rewrite. Copy the corrected files out, and name the copy."
    if key == "labels" and path.resolve().is_relative_to(results.resolve() / Path(ALIGNED).parts[0]):
        return "is the aligner's own folder, which a run may rewrite. Copy it out of the results, and name the copy."
    return None
