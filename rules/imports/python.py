"""Python's imports: relative ones, and absolute ones from each folder that could be on `sys.path`."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterable

from repojudge.rules.imports.resolver import Resolution, nearest
from repojudge.rules.manifests.tree import ancestors
from repojudge.rules.probe import ProbeContext
from repojudge.source.syntax.facts import FileFacts, Import

# The interpreter that runs us lists only its own standard library.
STANDARD = sys.stdlib_module_names | frozenset(
    [
        "__main__",
        "_typeshed",
        "annotationlib",
        "compression",
        "aifc",
        "asynchat",
        "asyncore",
        "audioop",
        "binhex",
        "cgi",
        "cgitb",
        "chunk",
        "crypt",
        "distutils",
        "imghdr",
        "imp",
        "lib2to3",
        "mailcap",
        "msilib",
        "nis",
        "nntplib",
        "ossaudiodev",
        "pipes",
        "smtpd",
        "sndhdr",
        "spwd",
        "sunau",
        "telnetlib",
        "uu",
        "xdrlib",
    ]
)
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
MODULE_SUFFIXES = (".py", "/__init__.py", ".pyi", "/__init__.pyi", ".pyx")


class PythonResolver:
    def __init__(self, context: ProbeContext) -> None:
        self.files = context.snapshot.files
        modules = [path for path in self.files if path.endswith(MODULE_SUFFIXES)]
        self.folders = {folder for path in modules for folder in ancestors(path)}
        self.installable: dict[str, set[str]] = defaultdict(set)
        """For each top-level name, the folders that any file could import it from."""
        self.incidental: dict[str, set[str]] = defaultdict(set)
        """The same for the packages of tests and examples, which production code cannot see."""
        for path in modules:
            names = self.installable if self.files[path].kind in ("source", "generated") else self.incidental
            for root in self.roots_of(path):
                names[path.removeprefix(root).lstrip("/").split("/")[0].partition(".")[0]].add(root)

    def is_package(self, folder: str) -> bool:
        return bool(folder) and f"{folder}/__init__.py" in self.files

    def roots_of(self, path: str) -> Iterable[str]:
        inner = ""
        for folder in ancestors(path):
            project = any(posixpath.join(folder, name) in self.files for name in PROJECT_FILES)
            if (
                project
                or posixpath.basename(folder) == "src"
                or (self.is_package(inner) and not self.is_package(folder))
            ):
                yield folder
            inner = folder

    def module_at(self, stem: str) -> str | None:
        return next((path for suffix in MODULE_SUFFIXES if (path := (stem + suffix).lstrip("/")) in self.files), None)

    def root_for(self, file: FileFacts, module: str) -> str | None:
        top = module.partition(".")[0]
        beside = [folder for folder in ancestors(file.path) if not self.is_package(folder)]
        elsewhere = self.installable.get(top, set()) | (
            set() if file.kind == "source" else self.incidental.get(top, set())
        )
        stem = module.replace(".", "/")
        for roots in (beside, sorted(elsewhere)):
            exact = [root for root in roots if self.module_at(posixpath.join(root, stem)) not in (None, file.path)]
            if exact:
                return exact[0] if roots is beside else nearest((f"{root}/" for root in exact), file.path)[:-1]
        homes = (posixpath.join(root, top) for root in (*beside, *sorted(elsewhere)))
        home = next(
            (home for home in homes if self.is_package(home) or (home in self.folders and self.holds(home, module))),
            None,
        )
        return None if home is None else posixpath.dirname(home)

    def holds(self, home: str, module: str) -> bool:
        """A folder with no `__init__.py` loses to an installed package of its name, so it must hold the module."""
        return posixpath.join(posixpath.dirname(home), module.replace(".", "/")) in self.folders

    def resolve(self, file: FileFacts, imported: Import) -> Resolution:
        module = imported.module.lstrip(".")
        top = module.partition(".")[0]
        if level := len(imported.module) - len(module):
            root = next(iter(list(ancestors(file.path))[level - 1 :]), None)
        elif top in STANDARD:
            return Resolution()
        else:
            root = self.root_for(file, module)
        if root is None:
            return Resolution(package="" if level else top)
        stem = posixpath.join(root, module.replace(".", "/")).rstrip("/")
        own = self.module_at(stem) if module else self.module_at(f"{stem}/__init__")
        targets = [self.module_at(f"{stem}/{name}") or own for name in imported.names] or [own]
        if (
            not any(targets)
            and not level
            and not self.is_package(posixpath.join(root, top))
            and stem == posixpath.join(root, top)
            and imported.names
        ):
            return Resolution(package=top)
        return Resolution(tuple(dict.fromkeys(filter(None, targets))))

    def implied(self, file: FileFacts) -> Iterable[tuple[str, int]]:
        return ()
