"""POSIX extended regular expressions, with the match and the captures that LLVM chooses.

Python's engines prefer the first alternative to the longest, and can take exponential time. This
one moves whole sets of positions through the pattern at once, as the bits of an integer.
"""
