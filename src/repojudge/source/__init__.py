"""The repository under evaluation, as data."""
