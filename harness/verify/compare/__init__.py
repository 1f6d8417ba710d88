"""Holds a run of the output to a run of the source, and describes a difference."""
