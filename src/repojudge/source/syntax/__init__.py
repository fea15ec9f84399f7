"""Syntax facts of a snapshot. Each file is parsed once."""

from repojudge.source.syntax.facts import FileFacts, Function
from repojudge.source.syntax.index import SyntaxIndex, index_syntax
from repojudge.source.syntax.parse import LANGUAGES
from repojudge.source.syntax.patterns import check_pattern

__all__ = ["LANGUAGES", "FileFacts", "Function", "SyntaxIndex", "check_pattern", "index_syntax"]
