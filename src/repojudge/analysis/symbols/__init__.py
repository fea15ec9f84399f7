"""Resolves names, values and calls to their definitions, across files. It works on demand, and caches its answers."""
