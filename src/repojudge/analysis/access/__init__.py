"""Which records a route lets its caller choose, and whether the caller's right to each is ever looked at."""
