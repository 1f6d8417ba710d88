"""Runs a function and a compiler's output for it on the same inputs, and compares the two.

Nothing here may import the backend: a judge that shared its tables would share its mistakes.
"""
