"""Runs the IR rules over a module."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from harness.backend.amdgpu.target.features import is_known_feature
from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.rewrite import rewrite
from harness.backend.target import Observer, Target
from harness.errors import Error
from harness.ir import cfg
from harness.ir.tokens import NAME
from harness.ir.values import Function, Module
from harness.ir.writer import write_function


def run_instcombine(module: Module, text: str, target: Target, observer: Observer) -> bool:
    """`text` is what the module was read from. Returns whether it changed."""
    big_endian = bool(re.search(r'^target datalayout = "(?:.*-)?E[-"]', text, re.M))
    # Rewriting a function renumbers its blocks, which would mislead these references.
    pinned = set(re.findall(rf"blockaddress\(@({NAME}), %\d", text))
    changed = False
    for function in module.functions:
        if "optnone" in function.attributes or function.name in pinned:
            continue
        observer.board.function = function.name
        reachable = set(cfg.reverse_postorder(function))
        builder = IRBuilder(_subtarget_of(function, target), reachable, big_endian=big_endian)
        live_part = replace(function, blocks=[b for b in function.blocks if b in reachable])
        changed |= rewrite(live_part, instcombine, builder, observer.board)
        observer.after("instcombine", partial(write_function, function))
    return changed


def _subtarget_of(function: Function, target: Target) -> Subtarget | None:
    if not target.is_amdgpu:
        return None
    features = list(filter(is_known_feature, target.features_of(function)))
    try:
        return target.subtarget(target.cpu_of(function), features)
    except Error:
        # Any valid module must get through; one for other hardware gets the baseline's folds.
        return target.subtarget("generic", [])
