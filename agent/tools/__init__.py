"""The six tools with which a model reads the snapshot, and nothing else."""
