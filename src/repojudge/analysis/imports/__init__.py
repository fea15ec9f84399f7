"""Which file depends on which, by each language's own module system."""
