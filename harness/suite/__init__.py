"""Test files and their RUN lines, and how lit runs them."""
