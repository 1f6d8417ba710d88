"""What the passes of a RUN line are known to do, going by their names."""

from __future__ import annotations

import re
from typing import NamedTuple

from harness.runner.command import Command

_KNOWS_CALLERS = re.compile(
    r"sccp|remove-dead-values|inline|symbol-dce|duplicate-function|composite"
)


class Passes(NamedTuple):
    may_know_callers: bool  # all those of a private function
    take_memrefs_to_be_apart: bool  # those that are arguments
    halve_wide_integers: bool

    @staticmethod
    def of(command: Command) -> Passes:
        options = " ".join(command.words[1:])
        return Passes(
            may_know_callers=bool(_KNOWS_CALLERS.search(options)),
            take_memrefs_to_be_apart="affine" in options,
            halve_wide_integers="emulate-wide-int" in options,
        )
