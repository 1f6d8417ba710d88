"""What HSA's note tells the runtime about a kernel, which must fit the IR and the descriptor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import yaml

from harness.ir.tokens import unquote
from harness.ir.types import PointerType
from harness.verify.model.behaviour import Differs
from harness.verify.targets.amdgpu import arguments, dispatch, gcn
from harness.verify.targets.amdgpu.descriptor import Fields
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.verdicts import NotChecked

_ENTRY_ALIGNMENT = 256
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
# OpenCL's objects, which the IR passes as pointers.
_HANDLES = ("image", "sampler", "pipe", "queue")
_WAIVERS = {"hostcall_buffer": "hostcall-ptr", "multigrid_sync_arg": "multigrid-sync-arg"}
_WAIVERS |= {"heap_v1": "heap-ptr", "default_queue": "default-queue"}
_WAIVERS |= {"completion_action": "completion-action"}
_CAST_TO_FLAT = re.compile(r"addrspacecast .*addrspace\([35]\).* to |\.is\.(shared|private)")


class Metadata:
    def __init__(self, listing: Listing, environment: GpuEnvironment) -> None:
        self._environment, self._version = environment, listing.version
        self._name = unquote(environment.function.name)
        if self._name not in listing.kernels:
            raise Differs("the kernel has no descriptor")
        if listing.alignment(self._name) < _ENTRY_ALIGNMENT:
            raise Differs(f"the kernel's code is not aligned to {_ENTRY_ALIGNMENT} bytes")
        if listing.is_hidden(self._name) and "hidden" not in environment.function.keywords:
            raise Differs("the kernel is hidden, so the runtime cannot find it")
        if not (text := listing.metadata(self._name)):
            raise Differs("the kernel is not in the metadata, so the runtime cannot launch it")
        try:
            self._entry = _only_entry(yaml.load(text, _LOADER))
            self._arguments = [
                (a[".value_kind"], _integer(a[".offset"]), _integer(a[".size"]))
                for a in self._entry.get(".args", [])
            ]
        except (yaml.YAMLError, KeyError, ValueError):
            raise NotChecked("cannot read the kernel's metadata") from None
        self._explicit, self._implicit_start = arguments.laid_out(environment)

    def check(self, fields: Fields, processor: Processor) -> None:
        faults = self._of_arguments(), self._of_sizes(fields, processor), self._of_needs(processor)
        for fault in chain(*faults):
            raise Differs(f"the kernel's metadata {fault}")

    def lacks(self, start: int, end: int) -> str:
        """Names an implicit argument in those bytes that the runtime is not told to fill in."""
        listed = {offset for kind, offset, _ in self._arguments if kind != "hidden_none"}
        for name, (offset, size) in dispatch.implicit_arguments(self._version).items():
            at = self._implicit_start + offset
            if start < at + size and at < end and at not in listed and self._is_promised(name):
                return f"hidden_{name}"
        return ""

    def _is_promised(self, name: str) -> bool:
        """Whether the IR may count on that implicit argument."""
        if name in _WAIVERS:
            return f"amdgpu-no-{_WAIVERS[name]}" not in self._environment.function.attributes
        return dispatch.is_of_the_grid(name)

    def _number(self, key: str) -> int:
        try:
            return _integer(self._entry[key])
        except (KeyError, ValueError):
            raise Differs(f"the kernel's metadata has no {key}") from None

    def _of_arguments(self) -> Iterator[str]:
        explicit = [each for each in self._arguments if not each[0].startswith("hidden_")]
        wanted = self._explicit
        if len(explicit) != len(wanted):
            yield f"has {len(explicit)} arguments, and the IR {len(wanted)}"
        for number, ((kind, offset, size), argument) in enumerate(zip(explicit, wanted), 1):
            if (offset, size) != (argument.offset, argument.size):
                right = f"{argument.size} at {argument.offset}"
                yield f"gives argument {number} {size} bytes at {offset}, and it has {right}"
            if kind != (usual := _kind(argument)) and kind not in _HANDLES:
                yield f"calls argument {number} a {kind}, and it is a {usual}"
        known = dispatch.implicit_arguments(self._version)
        for kind, offset, size in self._arguments:
            if kind.startswith("hidden_") and (place := known.get(kind.removeprefix("hidden_"))):
                right_offset, right_size = self._implicit_start + place[0], place[1]
                if (offset, size) != (right_offset, right_size):
                    right = f"{right_size} at {right_offset}"
                    yield f"gives {kind} {size} bytes at {offset}, and it has {right}"

    def _of_needs(self, processor: Processor) -> Iterator[str]:
        environment, function = self._environment, self._environment.function
        for key in (".sgpr_count", ".vgpr_count"):  # an assembler insists on them
            self._number(key)
        is_uniform = function.attributes.get("uniform-work-group-size", "false") != "false"
        if self._entry.get(".uniform_work_group_size", "0") != "0" and not is_uniform:
            yield "refuses the partial groups that the IR allows"
        pairs = zip(self._entry.get(".args", []), environment.signature.parameters)
        for number, (listed, (_, attributes)) in enumerate(pairs, 1):
            is_shared = listed[".value_kind"] == "dynamic_shared_pointer"
            align = int(attributes.get("align", 1))
            if is_shared and int(listed.get(".pointee_align", "1"), 0) < align:
                yield f"aligns the LDS of argument {number} to less than {align} bytes"
        # Before gfx9, no register says where the LDS and the stack lie among the flat addresses.
        hidden = {kind for kind, _, _ in self._arguments if kind.startswith("hidden_")}
        if hidden and self._version >= 5 and processor.generation < 9:
            missing = {"hidden_shared_base", "hidden_private_base"} - hidden
            if missing and any(_CAST_TO_FLAT.search(inst.text) for inst in function):
                yield f"does not ask for {min(missing)}, which a cast needs"

    def _of_sizes(self, fields: Fields, processor: Processor) -> Iterator[str]:
        environment, number = self._environment, self._number
        end = max((offset + size for _, offset, size in self._arguments), default=0)
        # A descriptor may leave the size open.
        if (size := min(number(".kernarg_segment_size"), fields.get("kernarg_size") or end)) < end:
            yield f"has {end} bytes of arguments, and there is room for {size}"
        if number(".kernarg_segment_align") < (
            align := max([1, *(a.align for a in self._explicit)])
        ):
            yield f"aligns the arguments to less than {align} bytes"
        for name in ("group_segment_fixed_size", "private_segment_fixed_size"):
            if number(f".{name}") < fields[name]:
                yield f"has a {name} of {number(f'.{name}')}, and the descriptor {fields[name]}"
        most_lds = 160 << 10 if processor.family == "gfx950" else 64 << 10
        if (lds := number(".group_segment_fixed_size")) > most_lds:
            yield f"asks for {lds} bytes of LDS, and a group can have {most_lds}"
        if fields.get("uses_dynamic_stack") and self._entry.get(".uses_dynamic_stack") != "true":
            yield "does not say that the stack is dynamic, which the descriptor does"
        if number(".wavefront_size") != processor.lanes:
            yield f"has waves of {number('.wavefront_size')} lanes, and the code {processor.lanes}"
        if (most := number(".max_flat_workgroup_size")) not in (
            environment.group_limits[1],
            environment.stated_limits[1],
        ):
            yield f"allows groups of {most} work-items, and the IR {environment.group_limits[1]}"
        required: Any = self._entry.get(".reqd_workgroup_size", ())
        if list(required) != list(map(str, environment.required_size or ())):
            yield "does not require the size of group that the IR does"
        if self._entry.get(".symbol") != f"{self._name}.kd":
            yield "names another kernel's descriptor"


def _kind(argument: arguments.Argument) -> str:
    if not isinstance(argument.type, PointerType) or argument.is_by_reference:
        return "by_value"
    is_shared = argument.type.address_space == gcn.LDS_SPACE
    return "dynamic_shared_pointer" if is_shared else "global_buffer"


def _only_entry(document: object) -> dict[str, Any]:
    match document:
        case [dict(entry)]:
            if all(isinstance(argument, dict) for argument in entry.get(".args", [])):
                return entry
    raise ValueError("not the entry of one kernel")


def _integer(node: object) -> int:
    if not isinstance(node, str):  # the loader leaves every scalar as text
        raise ValueError("not a scalar")
    return int(node, 0)
