"""Small changes to one line of a compiler's output, each of which should make it wrong."""

import re

_SUBTRACTION = (
    r"(\b(?:v_sub(?:rev)?_[fiu]\d+\w*|v_sub_nc_u32\w*) [^,]+, (?:vcc, )?)([^,]+), ([^,\s]+)"
)


def _next(found):
    return f"{found[1]}{int(found[2]) + 1}"


def _further(found):
    return f"{found[1]}{int(found[2], 0) + 4}"


def _flipped(found):
    return f"{found[1]}{1 - int(found[2])}"


ASSEMBLY = {
    "drop a negation": (r"(?<=, )-(?=[v|s]|\d\.\d)| neg_(lo|hi):\S+", ""),
    "change the byte": (r"(ubyte|BYTE_)(\d)", lambda found: f"{found[1]}{(int(found[2]) + 1) % 4}"),
    "swap a subtraction": (_SUBTRACTION, r"\1\3, \2"),
    "flip op_sel": (r"(op_sel(?:_hi)?:\[(?:\d,)*?|WORD_)(\d)", _flipped),
    "drop a wait": (r"s_waitcnt(_vscnt)? .*", ""),
    "use another register": (r"(^\s*(?:v_|\w+_store_).*, [-|]*v)(\d+)", _next),
    "shift an offset": (r"(offset:|\bs_load_\w+ \S+ \S+ )(\d\w*)", _further),
}
_OPPOSITES = {"scc0": "scc1", "scc1": "scc0", "vccz": "vccnz", "vccnz": "vccz"}
_OPPOSITES |= {"execz": "execnz", "execnz": "execz"}
# s100 is free wherever the hardware has it.
_AS_IF_UNIFORM = r"v_readfirstlane_b32 s100, \2\ns_nop 4\nv_mov_b32 \2, s100\ns_nop 4\n\1\2"
ON_WAVES = {
    "flip a branch": (r"(?<=s_cbranch_)\w+", lambda found: _OPPOSITES.get(found[0], found[0])),
    "drop a restore of EXEC": (r"s_(or|mov)_b\d+ exec(_lo)?, .*", ""),
    "take a vector for uniform": (r"^(\s*v_(?!readf|dual)\w+ [^,]+,.* )(v\d+)\b", _AS_IF_UNIFORM),
    "shift an LDS offset": (r"(^\s*ds_(?!swizzle).* offset[01]?:)(\d+)", _further),
    "shift a stack offset": (r"((?:scratch_.*|buffer_.* s3[23]) offset:)(\d+)", _further),
    "change the dmask": (r"(dmask:)(\w+)", lambda found: f"{found[1]}{int(found[2], 0) ^ 3:#x}"),
    "drop a d16": (r" d16\b|(?<=format)_d16|_d16(?=_format)", ""),
}
IR = {
    "change the lane": (r"(= (?:extract|insert)element .*, i\d+ )(\d+)$", _flipped),
    "change the dmask": (r"(@llvm\.amdgcn\.image\.(?!store|atomic)\S+\(i32 )(\d+)", _next),
    "shift an offset": (r"(= add i32 \S+ )(\d+)", _further),
    "swap two operands": (
        r"(@llvm.*?)\b(half|float|i16|i32) (%[\w.]+), \2 (%[\w.]+)",
        r"\1\2 \4, \2 \3",
    ),
    "change the shuffle": (r"(= shufflevector .*> <(?:i32 poison, )*i32 )(\d+)", _next),
}


def mutants(text, kinds):
    """Each kind of change at each line that it applies to: the kind, the line, and the new text."""
    lines = text.split("\n")
    for kind, (pattern, replacement) in kinds.items():
        for number, line in enumerate(lines):
            if line.lstrip().startswith((".", ";")):
                continue
            if "s_waitcnt" in line and lines[number + 1].strip() == "s_endpgm":
                continue  # a wave waits for its accesses before it ends anyway
            if (changed := re.sub(pattern, replacement, line, count=1)) != line:
                yield (
                    kind,
                    line.strip(),
                    "\n".join([*lines[:number], changed, *lines[number + 1 :]]),
                )
