"""LLVM's rules for attributes and metadata, as tables that any engine can read."""
