"""Asks a solver for a proof, a counterexample, or inputs that sampling has missed."""
