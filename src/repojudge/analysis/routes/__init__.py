"""One table of routes for every web framework: method, path, handler, inputs and guards."""
