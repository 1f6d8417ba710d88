"""The attributes and metadata that the judge knows. Any other makes a cell "not checked"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from harness.ir.symbols import Symbols
from harness.ir.tokens import Attributes
from harness.ir.values import Function
from harness.verify.langref import limits
from harness.verify.langref.environment import Environment
from harness.verify.verdicts import NotChecked, Reason

ABOUT_MEMORY = {"memory", "readnone", "readonly", "writeonly", "captures", "noalias"}
ABOUT_MEMORY |= {"initializes", "dead_on_return", "dead_on_unwind"}

_OF_VALUES = {*limits.METADATA, *ABOUT_MEMORY} | set(
    """zeroext signext noext inreg byval byref sret nest alignstack swiftself swiftasync immarg
    returned nofree writable elementtype allocptr allocalign addrspace cc""".split()
)
_LINKAGE = set(
    """private internal available_externally linkonce linkonce_odr weak weak_odr external
    extern_weak dso_local hidden protected dllimport dllexport""".split()
)
_OF_FUNCTIONS = set(
    """memory nofree willreturn nounwind noreturn nosync norecurse nocallback mustprogress
    convergent speculatable null_pointer_is_valid builtin nobuiltin strictfp
    nocreateundeforpoison""".split()
)
# These steer the compiler, and change nothing that a run can show.
_HINTS = set(
    """alignstack alwaysinline cold disable_sanitizer_instrumentation fn_ret_thunk_extern hot
    inlinehint jumptable minsize nodivergencesource noduplicate noimplicitfloat noinline nomerge
    nonlazybind noprofile skipprofile noredzone nosanitize_bounds nosanitize_coverage optdebug
    optforfuzzing optnone optsize safestack sanitize_address sanitize_memory sanitize_thread
    sanitize_hwaddress sanitize_memtag sanitize_type speculative_load_hardening ssp sspstrong sspreq
    nocf_check shadowcallstack uwtable vscale_range""".split()
)
_ALLOCATORS = {"allockind", "allocsize"}
_METADATA = {*limits.METADATA} | set(
    """fpmath tbaa alias.scope noalias invariant.load callees dbg prof unpredictable nontemporal
    annotation llvm.loop srcloc nosanitize DIAssignID heapallocsite make.implicit irr_loop
    amdgpu.uniform invariant.group amdgpu.noclobber amdgpu.no.fine.grained.memory
    amdgpu.no.remote.memory amdgpu.ignore.denormal.mode noalias.addrspace""".split()
)
# We cannot show that these hold, so the output may keep them but not add them.
_UNPROVEN = set(
    """noalias initializes dead_on_return dead_on_unwind writable speculatable
    nocreateundeforpoison null_pointer_is_valid""".split()
)
_UNPROVEN_METADATA = {"callees", "invariant.load", "invariant.group", "noalias.addrspace"}
_UNPROVEN_METADATA |= {kind for kind in _METADATA if kind.startswith("amdgpu.")}

# These change how a value is passed, so both sides of a call must agree on them.
_PASSING = {"zeroext", "signext", "inreg", "byval", "byref", "sret", "nest", "alignstack", "cc"}
_PASSING |= {"swiftself", "swiftasync"}


def is_convention(word: str) -> bool:
    return word.endswith("cc") or word.startswith(("amdgpu_", "spir_", "ptx_", "aarch64_", "x86_"))


def passing(attributes: Attributes) -> list[str]:
    """The types of `byval` and the like may have other names in another module."""
    names = (name for name in attributes if name in _PASSING or is_convention(name))
    return sorted(name + attributes[name] * (name == "cc") for name in names)


def _check(words: Iterable[str], known: set[str]) -> None:
    for word in words:
        # One in quotes is for a target; the environment reads those that change results.
        if not (word in known or word.startswith('"') or is_convention(word)):
            raise NotChecked(f"cannot model the attribute {word}")


def check_function(environment: Environment) -> None:
    signature = environment.signature
    _check(signature.keywords, _OF_VALUES | _LINKAGE)
    _check(signature.attributes, _OF_FUNCTIONS | _HINTS | environment.module.quoted_attributes)
    for _, attributes in signature.parameters:
        _check(attributes, _OF_VALUES)
    for inst in environment.function:
        if inst.metadata and (unknown := inst.attachments.keys() - _METADATA):
            raise NotChecked(f"cannot model the metadata !{min(unknown)}")


def check_call(of_values: Iterable[Attributes], own: Iterable[Attributes], module: Symbols) -> None:
    for attributes in of_values:
        _check(attributes, _OF_VALUES | _LINKAGE)
    for attributes in own:
        _check(attributes, _OF_FUNCTIONS | _HINTS | _ALLOCATORS | module.quoted_attributes)


def check_new_promises(source: Environment, target: Environment, may_not_end: bool) -> None:
    """For an output in which no input has shown a fault."""
    unproven = _UNPROVEN | ({"willreturn", "mustprogress"} if may_not_end else set())
    ops = {inst.op for inst in target.function}
    if ops & {"icmp", "ptrtoint", "ptrtoaddr"}:
        unproven |= {"captures"}
    if any(inst.ordering for inst in target.function):
        unproven |= {"nosync"}
    if any(inst.callee in target.module.functions for inst in target.function):
        unproven |= {"norecurse", "nocallback"}
    before, after = (set(_promises(each, unproven)) for each in (source, target))
    if new := after - before:
        raise NotChecked(f"cannot judge the output's new {min(new)[1]}", reason=Reason.UNPROVEN)
    if lost := _orderings(source.function) - _orderings(target.function):
        raise NotChecked(f"cannot judge the loss of the atomic ordering '{min(lost)}'")


def _promises(environment: Environment, unproven: set[str]) -> Iterator[tuple[str, str, str]]:
    signature, module = environment.signature, environment.module
    places = [signature.keywords, signature.attributes, *(own for _, own in signature.parameters)]
    for number, attributes in enumerate(places):
        yield from ((str(number), name, attributes[name]) for name in attributes.keys() & unproven)
    for inst in environment.function:
        yield from (("", f"!{kind}", "") for kind in inst.attachments.keys() & _UNPROVEN_METADATA)
        if inst.callee.startswith("llvm.invariant.start"):
            yield "", "llvm.invariant.start", ""
        if inst.call and not inst.callee.startswith("llvm."):
            is_run = inst.callee in module.functions
            judged = _UNPROVEN | (ABOUT_MEMORY | {"willreturn", "nounwind"} if is_run else set())
            own = (inst.call.function_attributes, *inst.call.argument_attributes)
            for number, attributes in enumerate(map(module.attributes, own)):
                for name in attributes.keys() & judged:
                    yield f"{inst.callee} {number}", name, attributes[name]


def _orderings(function: Function) -> set[str]:
    return {inst.ordering for inst in function} - {"", "unordered"}
