"""The functions of C and C++ that compilers know by their names."""

from __future__ import annotations

import re
from collections.abc import Callable

from harness.ir.tokens import unquote
from harness.ir.types import VOID, IntType, PointerType, Type
from harness.ir.values import Inst
from harness.verify.interpreter import printing
from harness.verify.interpreter.allocation import DELETE, NEW, SIZED_DELETE
from harness.verify.interpreter.state import Meaning, Scalars, State
from harness.verify.langref import libc, rights
from harness.verify.langref.sites import Site
from harness.verify.model.arrays import Bits, bit_length, trailing_zeros, unsigned
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import POISON, exact_combinations
from harness.verify.model.ieee import format_of
from harness.verify.verdicts import unproven

_MATH = """a?(sin|cos|tan)h?|atan2|sincos|(sin|cos|sincos)pi|cabs|cbrt|ceil|copysign|erf|tgamma
    |exp(2|10|m1)?|fabs|fdim|floor|fm(in|ax)(imum_num)?|fmod|frexp|hypot|ldexp|i?logb|log(2|10|1p)?
    |modf|nan|nearbyint|next(after|toward)|pow|remainder|remquo|rint|round(even)?|scalbl?n|sqrt|trunc"""
_STRINGS = """mem(c?cpy|r?chr|cmp|move|pcpy|set(_pattern\\d+)?)|b(cmp|copy|zero)|stpn?cpy|wcslen
    |str([nl]?(cat|cpy)|n?(case)?cmp|n?dup|n?len|r?chr|c?spn|coll|pbrk|str|xfrm|tok(_r)?)
    |strto(d|f|ld|u?ll?)|ato(f|i|ll?)|l{0,2}abs|f[fl]sl{0,2}|is(ascii|digit)|toascii|(hton|ntoh)[ls]
    |qsort"""
_HEAP = """(vec_)?(malloc|calloc|realloc|free)|realloc(f|array)|p?valloc|aligned_alloc
    |(posix_)?memalign|_Z(n[wa]|d[la]|St9terminate).*|\\?\\?.*|size_returning_new.*|kmpc_(alloc|free)_shared"""
_SYSTEM = """(small_|isoc99_)?v?(f|sn?)?i?(printf|scanf)|(_IO_|f)?(get|put)(c|s|char)|f(read|write)
    |f(close|dopen|eof|error|flush|[gs]etpos|ileno|(try|un)?lockfile|open|seeko?|tello?)|clearerr|ungetc
    |[fl]?stat(vfs)?|(open|close|mk|rm)dir|l?chown|chmod|access|p?(open|read|write)|pclose|readlink
    |realpath|remove|rename|rewind|unlink|utimes?|times|tmpfile|uname|ctermid|perror|setv?buf|system
    |(get|unset)env|[gs]etitimer|getlogin_r|getpwnam|gettimeofday|mktime|exec[lv][epP]{0,2}|fork
    |abort|exit|_Exit|atexit|cxa_(atexit|throw|guard_\\w+)|atomic_(load|store)|nvvm_reflect"""
_KNOWN = re.compile(
    rf"(__)?(({_MATH})[fl]?|{_STRINGS}|{_HEAP}|{_SYSTEM})(_finite|_stret|_chk|_unlocked|64)?",
    re.VERBOSE,
)

# The result and the parameters: a pointer, an integer, a float, or void.
_PROTOTYPES = {
    name: shape
    for shape, names in {
        "pi": " ".join(("malloc", *NEW)),
        "pii": "calloc",
        "ppi": "realloc strchr strrchr",
        "vp": " ".join(("free", *DELETE)),
        "vpi": " ".join(SIZED_DELETE),
        "ip": "strlen wcslen",
        "ipi": "strnlen",
        "ipp": "strcmp",
        "ippi": "memcmp bcmp strncmp",
        "ppp": "strcpy stpcpy strcat",
        "pppi": "memcpy memmove strncpy stpncpy strncat",
        "ppii": "memset memchr memrchr",
        "pppii": "memccpy",
    }.items()
    for name in names.split()
}
_OF_INTEGERS: dict[str, Callable[[Bits, int], Bits]] = {
    "isdigit": lambda a, n: a - ord("0") < 10,
    "isascii": lambda a, n: a < 128,
    "toascii": lambda a, n: a & 127,
    **dict.fromkeys(("ffs", "ffsl", "ffsll"), lambda a, n: (trailing_zeros(a, n) + 1) * (a != 0)),
    **dict.fromkeys(("fls", "flsl", "flsll"), lambda a, n: bit_length(a)),
}
_ERRNO = rights.WRITE | rights.WRITE_HIDDEN
_UNARY = "fabs floor ceil trunc rint nearbyint round roundeven sqrt sin cos".split()
_AS_INTRINSICS = {name: (name, "ff") for name in _UNARY} | {"copysign": ("copysign", "fff")}
_AS_INTRINSICS |= {"fmin": ("minnum", "fff"), "fmax": ("maxnum", "fff")}


def is_known(state: State, name: str) -> bool:
    return state.platform.is_library(name) or is_of_c(name)


def is_of_c(name: str) -> bool:
    return bool(_KNOWN.fullmatch(unquote(name).lstrip("\1")))


def add_guarantees(state: State, site: Site) -> None:
    known = libc.guarantees(site.callee)
    if not known or state.world.inputs.is_for_code or not _is_builtin(state, site):
        return
    is_math = re.fullmatch(f"({_MATH})[fl]?", site.callee, re.VERBOSE)
    has_floats = any(not isinstance(each.type, IntType | PointerType) for each in site.arguments)
    if len(known.parameters) <= len(site.arguments) and (has_floats or not is_math):
        site.add(known)


def check_promises(state: State, site: Site) -> None:
    """Of a function that we run ourselves, the output may promise what C or the source does."""

    def of(site: Site) -> set[tuple[int, str, str]]:
        general, numbers = site.rights.general, range(len(site.arguments))
        lost = [(~each, n) for n, each in enumerate((general, *map(site.pointer_rights, numbers)))]
        denied = {
            (n, verb, "not") for each, n in lost for bit, verb in rights.VERBS.items() if bit & each
        }
        return denied | site.unprovable

    promised = state.observer.behaviour.library.setdefault(site.callee, {})
    if site.inst not in promised:
        promised[site.inst] = of(site)
    if (comparison := state.observer.comparison) and libc.guarantees(site.callee):
        known = site.bare()
        add_guarantees(state, known)
        earlier = comparison.source.library.get(site.callee, {}).values()
        if promised[site.inst].difference(of(known), *earlier):
            state.give_up(state.active, unproven(f"promises about @{site.callee}"))


def meaning_of(state: State, site: Site) -> Meaning | None:
    name, inst = site.callee, site.inst
    if not _is_builtin(state, site):
        return None
    shape = _shape(site)
    if _PROTOTYPES.get(name) == shape:
        is_inert = shape[0] == "v" and not site.rights.arguments & rights.WRITE
        is_unsized = name == "wcslen" and not state.module.flag("wchar_size")
        return None if is_inert or is_unsized else state.platform.meanings[name]
    if name in printing.PRINTERS:
        return printing.meaning_of(state, inst)
    if name in _OF_INTEGERS and shape == "ii":
        return _of_integer
    return as_intrinsic(state, site)


def as_intrinsic(state: State, site: Site) -> Meaning | None:
    is_uniform = all(each.type is site.inst.type for each in site.arguments)
    is_fit = _AS_INTRINSICS.get(site.callee.removesuffix("f"), ("", ""))[1] == _shape(site)
    is_plain = _is_builtin(state, site) and not site.has("strictfp")
    return _as_intrinsic if is_uniform and is_fit and is_plain else None


def _is_builtin(state: State, site: Site) -> bool:
    is_off = any(
        key.startswith("no-builtin") for key in state.frame.environment.function.attributes
    )
    is_off |= site.has("nobuiltin") and not site.has("builtin")
    return not is_off and site.callee not in state.module.functions


def _shape(site: Site) -> str:
    return "".join(map(_letter, [site.inst.type, *(each.type for each in site.arguments)]))


def _letter(type_: Type) -> str:
    if isinstance(type_, PointerType | IntType):
        return type_.text[0] if type_.bits <= 64 else "?"
    return "f" if format_of(type_) else "v" if type_ is VOID else "?"


def _as_intrinsic(state: State, inst: Inst) -> Scalars:
    operands = [(each.type, state[each][0]) for each in inst.operands]
    name, format_ = _AS_INTRINSICS[inst.callee.removesuffix("f")][0], format_of(inst.type)
    flags = inst.flags | {"nsz"} if name.endswith("num") else inst.flags
    result = state.compute(f"llvm.{name}", inst.type, *operands, flags=flags)
    assert format_
    may_write = Site(inst, inst.callee, state.module).rights.general & _ERRNO
    is_invalid = format_.is_nan(result.first) & ~format_.is_nan(operands[0][1].first)
    if may_write and name in ("sqrt", "sin", "cos"):
        state.doubt("cannot tell when errno must be set", is_invalid)
        with state.only(is_invalid & ~result.has(POISON)):
            state.needs(_ERRNO, state.active)
            state.record(Event("errno", inst.text, state.active))
    return [result]


def _of_integer(state: State, inst: Inst) -> Scalars:
    (a,) = exact_combinations(state[inst.operands[0]][0])
    result = _OF_INTEGERS[inst.callee](a.bits, inst.operands[0].type.bits)
    return [a.with_bits(unsigned(result, inst.type.bits)).distinct()]
