"""Rules: their model and loader, the probes, and the built-in pack."""
