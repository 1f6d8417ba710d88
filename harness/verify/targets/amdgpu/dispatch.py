"""What the hardware and the runtime tell a wave: who it is, and where its arguments lie."""

from __future__ import annotations

import numpy as np

from harness.ir.types import F32, I32
from harness.verify.model.arrays import WORD, Bits, Mask, filled, scramble
from harness.verify.model.choices import Choices
from harness.verify.model.inputs import Inputs, look_up
from harness.verify.model.memory import Unknown
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.waves import Waves
from harness.verify.verdicts import NotChecked

# Far from all objects. Each of these has `RUNTIME_SPAN` bytes.
RUNTIME_SPAN = 1 << 20
PACKET, QUEUE, KERNARG, IMPLICIT, GOT = ((1 << 39) + n * RUNTIME_SPAN for n in range(5))


class Dispatch:
    def __init__(self, inputs: Inputs, source: GpuEnvironment, waves: Waves | None = None) -> None:
        limit, required = source.workitem_limit, source.required_size
        shapes = [(limit, 1, 1)] * 3
        shapes += [(limit // y // z, y, z) for y, z in ((2, 2), (8, 4), (limit, 1), (1, limit))]
        table = np.array(
            [required] if required else [s for s in shapes if np.prod(s) == limit], WORD
        )
        noise = inputs.uniform(inputs.noise("group"))
        self.sizes: list[Bits] = list(table[noise % len(table)].T)
        total = int(table[0].prod())
        number = look_up(I32, inputs.noise("workitem")) % total
        if waves:
            lanes, is_first = waves.shape.lanes, waves.shape.has_barriers | (noise >> 8 & 1 == 0)
            wave = np.where(
                is_first,
                (waves.number % waves.per_group).astype(WORD),
                (noise >> 9) % max(total // lanes, 1),
            )
            number = wave * lanes + waves.lane
        self.exists: Mask = number < total
        x, y, _ = self.sizes
        self.workitem = dict(zip("xyz", (number % x, number // x % y, number // x // y % 1024)))
        # gfx12 has 16 bits for y and for z.
        self.workgroup = {
            axis: inputs.uniform(look_up(I32, inputs.noise("workgroup", axis))) & most
            for axis, most in zip("xyz", (0xFFFF_FFFF, 0xFFFF, 0xFFFF))
        }
        self.id = inputs.uniform(inputs.noise("dispatch"))
        self.pointers = {
            "dispatch": PACKET,
            "queue": QUEUE,
            "implicitarg": IMPLICIT,
            "kernarg.segment": KERNARG,
        }

    def publish(self, unknown: Unknown, has_implicit_sizes: bool) -> None:
        """The sizes of the group and the apertures, where compiled code looks for them."""
        packet, queue, implicit = (self.pointers[n] for n in ("dispatch", "queue", "implicitarg"))
        x, y, z = self.sizes
        sizes = Choices.exactly(x | y << 16 | z << 32)
        apertures = gcn.SHARED_APERTURE >> 32, gcn.PRIVATE_APERTURE >> 32
        unknown.put(packet + 4, 8, sizes)
        unknown.put(
            queue + 64, 8, Choices.exactly(filled(len(x), apertures[0] | apertures[1] << 32))
        )
        if has_implicit_sizes:
            unknown.put(implicit + 12, 6, sizes)
            unknown.put(
                implicit + 192,
                8,
                Choices.exactly(filled(len(x), apertures[1] | apertures[0] << 32)),
            )


def interpolants(inputs: Inputs, attribute: int, channel: int, primitive: Bits) -> list[Bits]:
    """The floats P0, P10 and P20 of a pixel shader's attribute."""
    if attribute > 63 or channel > 3:
        raise NotChecked("it interpolates an attribute that cannot exist")
    salt = inputs.uniform(inputs.noise())
    return [look_up(F32, scramble(salt, attribute, channel, primitive, n)) for n in range(3)]
