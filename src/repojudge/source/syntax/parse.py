"""Parses one file."""

LANGUAGES = ("python", "javascript", "typescript", "go", "java", "php")


def check_pattern(language: str, pattern: str) -> None:
    """Raises UsageError if ast-grep cannot use the pattern."""
