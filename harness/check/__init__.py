"""FileCheck, with LLVM 22's verdicts and diagnostics. `harness.filecheck` is its public face.

FileCheck works on bytes. Here they are Latin-1 strings, one character for each byte. Starting up
is a large part of a run, so these modules import neither `typing` nor `dataclasses`.
"""
