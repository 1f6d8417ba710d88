"""The kinds of output that the judge can run."""
