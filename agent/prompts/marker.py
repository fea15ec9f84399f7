"""Marks text from the repository as data."""

import hashlib


def as_data(text: str) -> str:
    """The marker's name is a digest of the text. So the text cannot close it, and equal text gives an equal prompt."""
    name = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    while name[:8] in text:
        name = hashlib.sha256(name.encode()).hexdigest()
    return f"<data-{name[:8]}>\n{text}\n</data-{name[:8]}>"
