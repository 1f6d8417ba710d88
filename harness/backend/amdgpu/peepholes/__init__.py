"""Rules on machine instructions."""
