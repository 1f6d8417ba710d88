"""What the C standard guarantees of its functions, as the attributes that say so.

A compiler may add these to any declaration, so both sides of a comparison have them.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from harness.ir.tokens import Attributes

VARIABLES = ("stdin", "stdout", "stderr", "errno")
_PARAMETERS: dict[str, Attributes] = {
    "-": {},
    "c": {"captures": "none"},
    "r": {"captures": "none", "readonly": ""},
    "R": {"readonly": ""},
    "W": {"writeonly": ""},
    "w": {"captures": "none", "writeonly": ""},
    "o": {"captures": "none", "writeonly": "", "noalias": ""},  # may not overlap another
    "s": {"captures": "none", "readonly": "", "noalias": ""},
    "d": {"noalias": ""},
    "D": {"noalias": "", "writeonly": ""},
    "f": {"captures": "none", "allocptr": ""},
}
_STREAM = dict.fromkeys(("nofree", "nounwind"), "")
_LEAF = _STREAM | dict.fromkeys(("willreturn", "nocallback"), "")
_HEAP = {
    "nounwind": "",
    "willreturn": "",
    "memory": "argmem: readwrite, inaccessiblemem: readwrite",
}
_FRESH = _HEAP | _STREAM | {"memory": "inaccessiblemem: readwrite"}
_EXACT_MATH = "ceil|copysign|fabs|floor|fm(in|ax)(imum_num)?|nearbyint|rint|round(even)?|trunc"
_OTHER_MATH = """a?(sin|cos|tan)h?|atan2|cbrt|erf|tgamma|exp(2|10|m1)?|fdim|fmod|hypot|ldexp|i?logb
    |log(2|10|1p)?|next(after|toward)|pow|remainder|scalbl?n|sqrt"""

# Each name has a letter for each parameter, as far as something is known of it.
_TABLE: list[tuple[Attributes, str]] = [
    (
        _STREAM,
        """v?printf:r v?fprintf:cr v?sprintf:or snprintf:o-r vsnprintf:c-r puts:r putchar: getchar:
        fputs:rc f?putc:-c f?getc:c fgets:W-c fwrite:r--c fread:w--c fopen:rr perror:r
        fflush|fclose|feof|fseek|ftell|rewind:c (__isoc99_)?sscanf:rr (__isoc99_)?scanf:r
        access|chmod|l?chown|mkdir|rmdir|remove|unlink|opendir|unsetenv:r rename:rr l?stat:rc
        fstat:-c closedir|clearerr|ferror|fileno|pclose|setv?buf:c ungetc:-c fdopen:-r popen:rr""",
    ),
    ({"nofree": ""}, "qsort:---c exit: abort: _ZSt9terminatev: __cxa_atexit:"),
    ({"nofree": "", "nounwind": ""}, "__cxa_guard_(abort|acquire|release):"),
    (_STREAM | {"memory": "read"}, "getenv:c"),
    (_LEAF, "strto(d|f|ld|u?ll?):Rc"),
    (_LEAF | {"memory": "read"}, "ato(f|i|ll?):c isdigit: strn?casecmp|strcoll:cc"),
    (_LEAF | {"memory": "none"}, f"l{{0,2}}abs|(is|to)ascii|f[fl]sl{{0,2}}: ({_EXACT_MATH})[fl]?:"),
    (_LEAF | {"memory": "errnomem: write"}, f"({''.join(_OTHER_MATH.split())})[fl]?:"),
    (
        _LEAF | {"memory": "argmem: read"},
        "strn?len|wcslen:c strn?cmp|memcmp|bcmp|strc?spn:cc (str|mem)r?chr: strstr|strpbrk:-c",
    ),
    (
        _LEAF | {"memory": "argmem: readwrite"},
        "st[rp]n?cpy|mem[cp]?cpy:Ds strn?cat:ds memmove:Wr memset:W",
    ),
    (_HEAP | _STREAM, "strn?dup:r"),
    (_FRESH | {"allockind": '"alloc,uninitialized"', "allocsize": "0"}, "malloc:"),
    (_FRESH | {"allockind": '"alloc,zeroed"', "allocsize": "0,1"}, "calloc:"),
    (_HEAP | {"allockind": '"realloc"', "allocsize": "1"}, "realloc:f"),
    (_HEAP | {"allockind": '"free"'}, "free:f"),
]
_RETURNS_FRESH = re.compile(r"[mc]alloc|realloc|strn?dup|[fp]open|fdopen|opendir")
_ALWAYS_DEFINED = {"noundef": ""}


class Guarantees(NamedTuple):
    result: Attributes
    function: Attributes
    parameters: list[Attributes]


@cache
def guarantees(name: str) -> Guarantees | None:
    for function, entries in _TABLE:
        for pattern, _, letters in (entry.partition(":") for entry in entries.split()):
            if re.fullmatch(pattern, name):
                result = dict(_ALWAYS_DEFINED) if function is _STREAM else {}
                result |= {"noalias": ""} if _RETURNS_FRESH.fullmatch(name) else {}
                return Guarantees(result, function, [_PARAMETERS[each] for each in letters])
    return None
