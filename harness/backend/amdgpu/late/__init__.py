"""What the hardware needs besides the instructions themselves."""
