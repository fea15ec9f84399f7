"""Ranked search over a snapshot."""
