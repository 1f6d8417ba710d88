"""Before gfx8, a half argument or result travels as a float.

The conversions on the way quiet a NaN and obey the denormal mode, whatever the function does.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from harness.ir.types import F16
from harness.verify.model.arrays import Bits
from harness.verify.model.choices import Seen
from harness.verify.model.ieee import HALF
from harness.verify.targets.amdgpu.environment import GpuEnvironment


def _flushes(environment: GpuEnvironment) -> bool:
    return "preserve-sign" in environment.denormals(HALF.width)


def as_passed(environment: GpuEnvironment, bits: Bits) -> Bits:
    converted = HALF.encode(HALF.decode(bits))
    return HALF.flushed(converted) if _flushes(environment) else converted


def as_returned(environment: GpuEnvironment, result: Seen) -> Seen:
    if result.type is not F16:
        return result
    value = result.value
    if _flushes(environment):
        value = value.also(HALF.is_denormal(value.bits), HALF.flushed(value.bits))
    nan = np.full_like(value.bits, HALF.infinity | HALF.quiet)
    sign_and_payload = np.full_like(nan, HALF.sign | HALF.quiet - 1)
    return replace(result, value=value.also(HALF.is_nan(value.bits), nan, sign_and_payload))
