"""Guards on what a model does and says."""
