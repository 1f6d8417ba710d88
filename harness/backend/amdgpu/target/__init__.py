"""Facts of the hardware and of its conventions."""
