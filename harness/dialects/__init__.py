"""The only code that knows what a function looks like, and how it becomes CHECK lines."""

from harness.dialects.assembly import Assembly
from harness.dialects.dialect import OWN_SCRIPT, Context, Dialect, Listing, Written
from harness.dialects.ir_checks import LLVMIR
from harness.dialects.mir import MIR
from harness.dialects.mlir import MLIR
from harness.dialects.text import Text

__all__ = [
    "DIALECTS",
    "LLVM_IR",
    "OWN_SCRIPT",
    "TEXT",
    "Context",
    "Dialect",
    "Listing",
    "Written",
    "dialect_of",
]

LLVM_IR, TEXT = LLVMIR(), Text()
# In the order in which they are tried: MIR has IR in it, and anything is text.
DIALECTS: dict[str, Dialect] = {
    each.name: each for each in (MIR(), LLVM_IR, MLIR(), Assembly(), TEXT)
}


def dialect_of(output: str) -> Dialect:
    return next(each for each in DIALECTS.values() if each.recognises(output))
