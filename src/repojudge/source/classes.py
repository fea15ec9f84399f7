"""Says what each file is."""

import re
from typing import Literal

FileClass = Literal["source", "test", "docs", "config", "example", "generated", "vendored", "binary"]
_LANGUAGES = {
    "py": "python",
    "js": "javascript",
    "mjs": "javascript",
    "cjs": "javascript",
    "jsx": "javascript",
    "ts": "typescript",
    "tsx": "typescript",
    "go": "go",
    "java": "java",
    "php": "php",
    "rs": "rust",
    "rb": "ruby",
}


def classify(path: str) -> tuple[FileClass, str | None]:
    language = _LANGUAGES.get(path.rpartition(".")[2])
    if re.search(r"(^|/)(vendor|node_modules)/", path):
        return "vendored", language
    if re.search(r"(^|/)(tests|__tests__)/|^test/|src/test/|_test\.go$|\.(test|spec)\.|(^|/)test_", path):
        return "test", language
    if re.search(r"(^|/)examples?/", path):
        return "example", language
    if re.search(r"(^|/)docs?/|\.(md|rst)$", path):
        return "docs", language
    return "source" if language else "config", language
