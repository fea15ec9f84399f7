"""Versioned prompt templates and their compiler."""
