"""From what a model says to a verdict that is valid and proven."""
