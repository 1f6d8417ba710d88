"""What each kind of tool reads and writes, as functions of IR."""
