"""Runs IR on all inputs at once, and finds every result that its semantics allow."""
