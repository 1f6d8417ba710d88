"""The passes of `llc`, in order."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import chain

from harness.backend.amdgpu.allocate.assign import OutOfRegisters, allocate
from harness.backend.amdgpu.allocate.checker import RenamingChecker
from harness.backend.amdgpu.allocate.coalesce import coalesce
from harness.backend.amdgpu.allocate.operands import legalize_operands, tie_operands
from harness.backend.amdgpu.allocate.schedule import schedule
from harness.backend.amdgpu.analysis.divergence import Divergence
from harness.backend.amdgpu.emit import assembly
from harness.backend.amdgpu.emit.data import variable_lines
from harness.backend.amdgpu.graph.contraction import limit_contraction
from harness.backend.amdgpu.graph.legalize import legalize
from harness.backend.amdgpu.graph.lower import lower
from harness.backend.amdgpu.graph.nodes import Graph, GraphBuilder, combine
from harness.backend.amdgpu.graph.placement import isolate_loop_results, place
from harness.backend.amdgpu.late.branches import simplify_branches
from harness.backend.amdgpu.late.clauses import break_replayed_clauses
from harness.backend.amdgpu.late.delay_alu import insert_delays
from harness.backend.amdgpu.late.hazards import pad_hazards
from harness.backend.amdgpu.late.waits import insert_waits
from harness.backend.amdgpu.machine.mir import MFunction
from harness.backend.amdgpu.machine.printer import Printer
from harness.backend.amdgpu.machine.verifier import Form, Verifier
from harness.backend.amdgpu.peepholes.fold_operands import fold_operands
from harness.backend.amdgpu.peepholes.shrink import shrink
from harness.backend.amdgpu.select import select
from harness.backend.amdgpu.select.whole_quads import run_whole_quads
from harness.backend.amdgpu.target.unit import Unit, Unsupported
from harness.backend.rewrite import rewrite
from harness.backend.rules import Switchboard, load_rules
from harness.backend.target import Observer, Target
from harness.errors import Error
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.values import Function
from harness.ir.writer import Writer, write_function

for _package in ("graph.combines", "select", "peepholes"):
    load_rules(f"harness.backend.amdgpu.{_package}")


def _combine(graph: Graph, b: GraphBuilder, board: Switchboard) -> None:
    rewrite(graph.function, combine, b, board, users_first=True)
    place(graph, hoists=not b.unit.is_frugal)


# The passes that take the switchboard consist of rules; the others are required.
_GRAPH_PASSES: list[tuple[str, Callable[[Graph, GraphBuilder, Switchboard], None]]] = [
    ("combine", _combine),
    ("legalize", lambda graph, b, _: legalize(graph, b)),
    ("combine", _combine),
]
_MACHINE_PASSES: list[tuple[str, Callable[[MFunction, Switchboard], None], Form]] = [
    ("whole-quads", lambda code, _: run_whole_quads(code), Form.SELECTED),
    ("fold-operands", fold_operands, Form.SELECTED),
    ("shrink", shrink, Form.SELECTED),  # first, because short encodings have room for a literal
    ("legalize-operands", lambda code, _: legalize_operands(code), Form.LEGAL),
    ("shrink", shrink, Form.LEGAL),
    ("tie-operands", lambda code, _: tie_operands(code), Form.TIED),
    ("coalesce", lambda code, _: coalesce(code), Form.TIED),
    ("schedule", lambda code, _: schedule(code), Form.TIED),
    ("allocate", lambda code, _: allocate(code), Form.ALLOCATED),
    ("shrink", shrink, Form.ALLOCATED),
    ("schedule", lambda code, _: schedule(code), Form.ALLOCATED),
    ("branches", lambda code, _: simplify_branches(code), Form.ALLOCATED),
    ("waits", lambda code, _: insert_waits(code), Form.ALLOCATED),
    ("hazards", lambda code, _: pad_hazards(code), Form.ALLOCATED),
    ("clauses", lambda code, _: break_replayed_clauses(code), Form.ALLOCATED),
    ("delay-alu", lambda code, _: insert_delays(code), Form.ALLOCATED),
]
_RENAMING_PASSES = ("coalesce", "allocate")
PASSES = list(
    dict.fromkeys(
        [
            "lower",
            *(row[0] for row in _GRAPH_PASSES),
            "divergence",
            "select",
            *(row[0] for row in _MACHINE_PASSES),
        ]
    )
)


def compile_module(
    module: Symbols, source: Source, target: Target, observer: Observer, verify: bool
) -> str:
    if module.has_module_asm:
        raise source.error_in("", "module asm", "cannot compile module asm")
    data, functions = [], []
    for name, variable in module.variables.items():
        try:
            data += variable_lines(name, variable)
        except Unsupported as failure:
            raise source.error_in(
                "", f"@{name} = ", f"in @{name}: cannot compile {failure}"
            ) from None
    for function in module.functions.values():
        if "available_externally" in function.keywords:
            continue
        observer.board.function = function.name
        try:
            try:
                code = _compile(Unit(function, module, target), observer, verify)
            except OutOfRegisters:
                code = _compile(Unit(function, module, target, is_frugal=True), observer, verify)
        except (Unsupported, Error) as failure:
            raise _located(failure, function, source) from None
        functions.append(code)
    return assembly.module_text(functions, data, module, target)


def _compile(unit: Unit, observer: Observer, verify: bool) -> MFunction:
    board, builder = observer.board, GraphBuilder(unit, observer.board)
    graph = lower(builder)
    limit_contraction(graph)
    dump_graph = partial(write_function, graph.function)
    observer.after("lower", dump_graph)
    for name, graph_pass in _GRAPH_PASSES:
        graph_pass(graph, builder, board)
        observer.after(name, dump_graph)
    divergence = Divergence(graph.flow)
    isolate_loop_results(graph, divergence)
    observer.after("divergence", partial(_divergent_nodes, graph, divergence))

    code = select(graph, divergence, unit, board)
    verifier = Verifier(code)

    def finish(name: str, form: Form, checker: RenamingChecker | None = None) -> None:
        observer.after(name, partial(assembly.instructions, code))
        if not verify:
            return
        problems = chain(verifier.problems(form), checker.problems() if checker else ())
        for inst, problem in problems:
            text = Printer(unit, assembly.labels(code)).instruction(inst)
            raise Error(f"bad machine code after {name}: {problem}: {text}")

    finish("select", Form.SELECTED)
    for name, machine_pass, form in _MACHINE_PASSES:
        checker = RenamingChecker(code) if verify and name in _RENAMING_PASSES else None
        machine_pass(code, board)
        finish(name, form, checker)
    return code


def _divergent_nodes(graph: Graph, divergence: Divergence) -> str:
    writer = Writer(graph.function)
    kinds = {True: "divergent", False: "uniform  "}
    return "".join(
        f"{kinds[divergence.is_divergent(node)]} {writer.instruction(node)}\n"
        for node in graph.function
    )


def _located(failure: Unsupported | Error, function: Function, source: Source) -> Error:
    message, statement = f"in function @{function.name}: ", function.header
    if isinstance(failure, Error):
        message += failure.message
    elif failure.inst:
        statement = Writer(function).instruction(failure.inst).partition("\n")[0]
        message += f"cannot compile {failure}: {statement}"
    else:
        message += f"cannot compile {failure}"
    return source.error_in(function.name, statement, message)
