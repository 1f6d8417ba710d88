"""The functions of the C library that are intrinsics by another name."""

from __future__ import annotations

from harness.ir.symbols import Symbols
from harness.ir.types import F32, F64
from harness.ir.values import Inst

_UNARY = "fabs floor ceil trunc rint nearbyint round roundeven".split()
_SET_ERRNO = "sqrt sin cos".split()
_BINARY = {"copysign": "copysign", "fmin": "minnum", "fmax": "maxnum"}


def intrinsic_for(call: Inst, module: Symbols) -> str:
    """Its name, or "" if the call must stay one."""
    stem = call.callee.removesuffix("f") if call.type is F32 else call.callee
    signature = module.signature(call.callee)
    if not (call.call and signature and call.type in (F32, F64)) or call.callee in module.functions:
        return ""
    attributes = {**signature.attributes, **module.attributes(call.call.function_attributes)}
    second = [call.type] if stem in _BINARY else []
    name = f"{stem}f" if call.type is F32 else stem
    is_named = stem in (*_UNARY, *_BINARY, *_SET_ERRNO) and call.callee == name
    if not is_named or [x.type for x in call.operands] != [call.type, *second]:
        return ""
    may_write = stem in _SET_ERRNO and attributes.get("memory") not in ("none", "read")
    return "" if may_write or "nobuiltin" in attributes else f"llvm.{_BINARY.get(stem, stem)}"
