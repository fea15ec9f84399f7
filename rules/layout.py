"""Which files make up a pack."""

import os
from dataclasses import dataclass
from pathlib import Path

from repojudge import limits
from repojudge.errors import UsageError

BUILTIN = "builtin"
BUILTIN_FOLDER = Path(__file__).resolve().parent / "builtin"

_SUFFIXES = (".yaml", ".yml")
_INPUT_FOLDER = "samples"


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    pack_file: Path | None
    rule_files: tuple[Path, ...]
    example_files: tuple[Path, ...]


def layout_of(source: str) -> Layout:
    """`source` is `builtin`, a folder or one rule file."""
    root = BUILTIN_FOLDER if source == BUILTIN else Path(source).expanduser()
    if not source or not os.path.exists(root):  # noqa: PTH110 - Path.exists raises on a name that is too long
        raise UsageError(f"There is no pack at `{source}`. Name a folder of rule files, one rule file, or `builtin`.")
    if root.is_dir():
        files = _yaml_files(root)
    else:
        files = [root, *(path for s in _SUFFIXES if (path := root.with_name(f"{root.stem}.examples{s}")).is_file())]
    rules = [path for path in files if is_rule_file(path)]
    packs = [path for path in files if path.stem.lower() == "pack"]
    examples = sorted(set(files) - {*packs, *rules})
    if len(packs) > 1:
        raise UsageError(f"{source} holds several packs: {packs[0]} and {packs[1]}. Name the folder of each.")
    if not files:
        raise UsageError(f"{source} holds no rule file (*.yaml or *.yml). Start one with `repojudge rules new ID`.")
    if len(rules) > limits.PACK_RULES:
        raise UsageError(f"{source} holds {len(rules):,} rule files; the most is {limits.PACK_RULES}. Split the pack.")
    name = root.resolve().name if root.is_dir() else root.stem
    return Layout(name, packs[0] if packs else None, tuple(rules), tuple(examples))


def is_rule_file(path: Path) -> bool:
    return path.stem.lower() != "pack" and not path.stem.lower().endswith(".examples")


def rule_file_stem(example_file: Path) -> str:
    return example_file.stem[: -len(".examples")]


def _yaml_files(root: Path) -> list[Path]:
    def unreadable(error: OSError) -> None:
        raise UsageError(f"Cannot read {error.filename}: {error.strerror}.")

    files = []
    for folder, inner, names in os.walk(root, onerror=unreadable):
        inner[:] = [name for name in inner if not name.startswith(".") and name != _INPUT_FOLDER]
        files += [Path(folder, name) for name in names if name.lower().endswith(_SUFFIXES) and name[0] != "."]
    return sorted(files)


def builtin_rule_ids() -> set[str]:
    return {path.stem for path in layout_of(BUILTIN).rule_files}
