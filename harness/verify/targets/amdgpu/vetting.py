"""Finds the faults that show in the text of a function, before any of it runs."""

from __future__ import annotations

from itertools import chain

from harness.ir.tokens import unquote
from harness.verify.model.behaviour import Differs
from harness.verify.targets.amdgpu import descriptor, encodings
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.hazards import search as hazards
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import Instruction


class Vetting:
    def __init__(
        self,
        listing: Listing,
        environment: GpuEnvironment,
        processor: Processor,
        fields: descriptor.Fields,
    ) -> None:
        self._listing, self._environment = listing, environment
        self._processor, self._fields = processor, fields
        self._vetted: set[str] = set()
        self.unknown_form: Instruction | None = None  # the first that may or may not assemble

    def vet(self, name: str) -> None:
        """Raises `Differs` for the first fault of that function."""
        if name in self._vetted:
            return
        code, own, processor = self._listing.code(name), self._environment, self._processor
        is_callable = own.is_callable or name != unquote(own.function.name)
        budgets = descriptor.register_budgets(self._fields, processor)
        for fault in chain(
            encodings.faults(code, processor, budgets),
            hazards.faults(code, processor, is_callable, own.is_compute),
        ):
            raise Differs(fault)
        self._vetted.add(name)
        self.unknown_form = self.unknown_form or encodings.unknown_form(code, processor)
