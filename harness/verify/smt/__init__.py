"""Formulas, and the solver that decides them. Nothing here knows LLVM."""
