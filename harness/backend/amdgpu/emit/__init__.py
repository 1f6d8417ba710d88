"""The text around the instructions."""
