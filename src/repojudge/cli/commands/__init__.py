"""One module for each command, each with a Typer `app`. Heavy imports stay inside functions."""
