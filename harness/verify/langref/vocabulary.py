"""The attributes and metadata that the judge knows. Any other makes a cell "not checked"."""

from __future__ import annotations

from collections.abc import Iterable

from harness.ir.symbols import Symbols
from harness.ir.tokens import Attributes
from harness.verify.langref import limits
from harness.verify.langref.environment import Environment
from harness.verify.verdicts import NotChecked

_OF_VALUES = {*limits.METADATA} | set(
    """readnone readonly writeonly captures noalias initializes dead_on_return dead_on_unwind
    zeroext signext noext inreg byval byref sret nest alignstack swiftself swiftasync immarg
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
HINTING_METADATA = set(
    """dbg prof unpredictable nontemporal annotation llvm.loop srcloc nosanitize DIAssignID
    heapallocsite make.implicit irr_loop""".split()
)
_METADATA = {*limits.METADATA, *HINTING_METADATA} | set(
    """fpmath tbaa tbaa.struct alias.scope noalias invariant.load callees
    amdgpu.uniform invariant.group amdgpu.noclobber amdgpu.no.fine.grained.memory
    amdgpu.no.remote.memory amdgpu.ignore.denormal.mode amdgpu.last.use noalias.addrspace mmra
    llvm.access.group""".split()
)
# No run can show that these hold, so the output may keep them but not add them.
UNPROVABLE = set(
    """noalias dead_on_return dead_on_unwind writable speculatable nocreateundeforpoison
    null_pointer_is_valid allockind allocsize allocalign allocptr builtin""".split()
)
UNPROVABLE_OF_CALLS = UNPROVABLE | {"initializes"}  # if we do not have the callee
UNPROVABLE_METADATA = {"invariant.load", "invariant.group", "noalias.addrspace"}
UNPROVABLE_METADATA |= {"mmra", "llvm.access.group"}
UNPROVABLE_METADATA |= {kind for kind in _METADATA if kind.startswith("amdgpu.")}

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
