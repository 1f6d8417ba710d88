"""The only code that knows what a function looks like, and how it becomes CHECK lines."""

from harness.dialects.assembly import ASSEMBLY
from harness.dialects.dialect import Dialect, Listing
from harness.dialects.llvm_ir import LLVM_IR

__all__ = ["ASSEMBLY", "LLVM_IR", "WRITTEN_BY", "Dialect", "Listing"]

WRITTEN_BY = {"opt": LLVM_IR, "llc": ASSEMBLY}
