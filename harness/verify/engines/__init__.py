"""The ways to look for an input on which the output is wrong."""
