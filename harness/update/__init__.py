"""Decides which CHECK lines a test gets, and where. What they look like is for `dialects`."""
