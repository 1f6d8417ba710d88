"""The values and the memory that both sides of a comparison run under."""
