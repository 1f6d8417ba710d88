"""IR rules, one file for each subject."""

# isort: off
# Rules are tried in this order, and those of other files last.
# An image call first loses the operands that it does not need,
# and takes its 16-bit form before a shuffle comes between it and its truncation.
from harness.backend.instcombine import image_zeros, image_16bit, demanded, narrow_loads  # noqa: F401
from harness.backend.instcombine import extracts, inserts, shuffles, casts  # noqa: F401

# isort: on
from harness.backend.instcombine.driver import run_instcombine
from harness.backend.rules import load_rules

load_rules(__name__)

__all__ = ["run_instcombine"]
