"""Graph rules, one file for each subject. Importing a file registers its rules."""

from harness.backend.codegen.combines import bits, canonical, floats, fma, fneg, packed, ubyte

__all__ = ["bits", "canonical", "floats", "fma", "fneg", "packed", "ubyte"]
