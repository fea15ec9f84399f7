"""Prefect tasks, and the work that they do."""
