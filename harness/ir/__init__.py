"""LLVM IR as Python objects. llvmlite parses, verifies and prints; the rest is here."""
