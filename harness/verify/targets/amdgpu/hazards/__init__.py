"""The instructions that the hardware does not keep apart by itself."""
