"""IR rules, one file for each subject. Importing a file registers its rules."""

# isort: off
# Rules are tried in this order. An image call first loses the operands that it does not need,
# and takes its 16-bit form before a shuffle comes between it and its truncation.
from harness.backend.instcombine import image_zeros, image_16bit, demanded, narrow_loads  # noqa: F401
from harness.backend.instcombine import extracts, inserts, shuffles, casts  # noqa: F401

# isort: on
from harness.backend.instcombine.driver import run_instcombine

__all__ = ["run_instcombine"]
