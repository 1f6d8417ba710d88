"""Output that is IR again, which the interpreter runs as it does the source."""
