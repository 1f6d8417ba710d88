"""What the hardware and the runtime tell a wave: who it is, and where its arguments lie."""

from __future__ import annotations

from copy import copy

import numpy as np

from harness.ir.types import F32, I32
from harness.verify.model.arrays import WORD, Bits, Mask, filled, ones, scramble
from harness.verify.model.choices import Choices
from harness.verify.model.inputs import Draw, Inputs, look_up
from harness.verify.model.memory import Unknown
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.environment import Grid
from harness.verify.targets.amdgpu.waves import Waves
from harness.verify.verdicts import NotChecked

# Far from all objects, and with many bits, so that a stale register shows.
# Each of these has `RUNTIME_SPAN` bytes.
RUNTIME_SPAN = 1 << 20
PACKET, QUEUE, KERNARG, IMPLICIT, GOT, TABLES, RUNTIME_END = (
    0x7B_D6A5_3000 + n * RUNTIME_SPAN for n in range(7)
)

Fields = dict[str, tuple[int, int]]  # the offset and the size of each


def _by_axis(name: str, offset: int, size: int) -> Fields:
    return {f"{name}_{axis}": (offset + n * size, size) for n, axis in enumerate("xyz")}


_PACKET = {"grid_dims": (2, 2), **_by_axis("group_size", 4, 2), **_by_axis("grid_size", 12, 4)}
_PACKET["reserved"] = 10, 2
_QUEUE = {"shared_base": (64, 4), "private_base": (68, 4)}
_APERTURES = {"private_base": (192, 4), "shared_base": (196, 4)}
# Where there is no runtime to speak of, these come before a kernel's arguments.
_PREFIX = _by_axis("groups", 0, 4) | _by_axis("grid_size", 12, 4) | _by_axis("group_size", 24, 4)
PREFIX_SIZE = 36


def implicit_arguments(version: int) -> Fields:
    """Those of HSA, in that version of the code object."""
    if version < 5:
        pointers = {"printf_buffer": 24, "hostcall_buffer": 24, "default_queue": 32}
        pointers |= {"completion_action": 40, "multigrid_sync_arg": 48}
        return _by_axis("global_offset", 0, 8) | {name: (at, 8) for name, at in pointers.items()}
    pointers = {"printf_buffer": 72, "hostcall_buffer": 80, "multigrid_sync_arg": 88}
    pointers |= {"heap_v1": 96, "default_queue": 104, "completion_action": 112, "queue_ptr": 200}
    return {
        **_by_axis("block_count", 0, 4),
        **_by_axis("group_size", 12, 2),
        **_by_axis("remainder", 18, 2),
        **_by_axis("global_offset", 40, 8),
        "grid_dims": (64, 2),
        "dynamic_lds_size": (120, 4),
        **_APERTURES,
        **{name: (at, 8) for name, at in pointers.items()},
    }


def is_of_the_grid(name: str) -> bool:
    """The other implicit arguments are there only if the kernel's attributes ask for them."""
    return name.endswith(("_x", "_y", "_z", "_dims"))


class Dispatch:
    """For each group, a launch of which it is a part."""

    def __init__(self, inputs: Inputs, grid: Grid, waves: Waves | None = None) -> None:
        self._inputs, self._grid = inputs, grid
        noise, table = self._noise("group"), np.array(grid.group_sizes, WORD)
        x, y, z = self.sizes = waves.sizes if waves else list(table[noise % len(table)].T)
        self._total = x * y * z
        number = look_up(I32, inputs.noise("workitem")) % self._total
        if waves:
            lanes, is_in_turn = waves.shape.lanes, waves.shape.has_barriers | (noise >> 8 & 1 == 0)
            any_wave = (noise >> 9) % np.maximum(self._total // lanes, 1)
            number = np.where(is_in_turn, waves.place_in_group, any_wave) * lanes + waves.lane
        self.exists: Mask = number < self._total
        self.workitem = dict(zip("xyz", (number % x, number // x % y, number // x // y % 1024)))
        self.workgroup: dict[str, Bits] = {}
        self._facts: dict[str, Bits] = {}  # by the names of the fields that state them
        for axis in range(3):
            self._lay_out(axis)
        self.id = self._noise("dispatch")
        self.pointers = {
            "dispatch": PACKET,
            "queue": QUEUE,
            "implicitarg": IMPLICIT,
            "kernarg.segment": KERNARG,
        }

    def for_another_function(self) -> Dispatch:
        """Each has its implicit arguments in a place of its own."""
        twin = copy(self)
        twin.pointers = dict(self.pointers)
        return twin

    def _noise(self, *key: str) -> Bits:
        return self._inputs.uniform(self._inputs.noise(*key))

    def _lay_out(self, number: int) -> None:
        """Half of the groups lie near the origin, where a kernel's indices are in bounds."""
        grid, axis, size = self._grid, "xyz"[number], self.sizes[number]
        noise, most = self._noise("workgroup", axis), grid.most_groups[number]
        is_last = (self._noise("partial") % 6 == number) & grid.has_partial_groups
        usual = np.where(is_last, grid.largest_group // (self._total // size), size)
        is_near = (self._noise("near") & 1 == 0) | (self._inputs.kind is Draw.TAME)
        place = np.where(is_near, np.maximum(noise >> 8 & 3, 1) - 1, look_up(I32, noise))
        room = np.minimum(ones(32) // usual, most)  # so that the size of the grid has 32 bits
        place, is_partial = place % room, usual > size
        count = np.where(is_partial, place, np.minimum(place + 1 + (noise >> 16) % 3, room))
        has_rest = (noise >> 24 & 1 == 0) & (count < room) & grid.has_partial_groups
        rest = np.where(is_partial, size, (noise >> 32) % usual * has_rest)
        self.workgroup[axis] = place
        facts = {"group_size": usual, "block_count": count, "remainder": rest}
        facts |= {"grid_size": count * usual + rest, "groups": count + (rest > 0)}
        facts["global_offset"] = np.where(is_near, noise >> 40 & 8, look_up(I32, ~noise))
        self._facts |= {f"{name}_{axis}": bits for name, bits in facts.items()}

    def publish(self, unknown: Unknown, version: int, has_prefix: bool) -> None:
        """Wherever compiled code may look. The `version` is that of HSA's code object, or 0."""
        count, facts = self._inputs.count, self._facts
        is_deep, is_high = (facts[f"grid_size_{axis}"] > 1 for axis in "zy")
        facts = facts | {
            "grid_dims": np.select([is_deep, is_high], [3, 2], 1).astype(WORD),
            "private_base": filled(count, gcn.PRIVATE_APERTURE >> 32),
            "shared_base": filled(count, gcn.SHARED_APERTURE >> 32),
            "queue_ptr": filled(count, QUEUE),
            "reserved": filled(count, 0),
        }
        implicit = implicit_arguments(version) if version else _APERTURES
        places = [(PACKET, _PACKET), (QUEUE, _QUEUE), (self.pointers["implicitarg"], implicit)]
        for start, fields in [*places, (KERNARG, _PREFIX if has_prefix else {})]:
            for name in sorted(fields.keys() & facts.keys()):
                unknown.put(start + fields[name][0], fields[name][1], Choices.exactly(facts[name]))


def interpolants(inputs: Inputs, attribute: int, channel: int, primitive: Bits) -> list[Bits]:
    """The floats P0, P10 and P20 of a pixel shader's attribute."""
    if attribute > 63 or channel > 3:
        raise NotChecked("it interpolates an attribute that cannot exist")
    salt = inputs.uniform(inputs.noise())
    return [look_up(F32, scramble(salt, attribute, channel, primitive, n)) for n in range(3)]
