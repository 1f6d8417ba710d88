"""The line with which a function starts. In each pattern, the only group is its name."""

import re

from harness.ir.tokens import NAME

_UP_TO_THE_NAME = rf"(?![-\w.$:])[^@]*@({NAME})"  # a label may start like the keyword

DEFINE = rf"define{_UP_TO_THE_NAME}"
DEFINE_OR_DECLARE = re.compile(rf"^(?:define|declare){_UP_TO_THE_NAME}.*", re.M)  # as LLVM prints
