"""Writes CHECK lines in the format of LLVM's update_test_checks.py and its sibling for llc."""
