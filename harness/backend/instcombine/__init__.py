"""IR rules, one file for each subject. Importing a file registers its rules."""

from harness.backend.instcombine.driver import run_instcombine

__all__ = ["run_instcombine"]
