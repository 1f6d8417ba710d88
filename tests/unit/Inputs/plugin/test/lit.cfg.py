import os

import lit.formats
from lit.llvm import llvm_config
from lit.llvm.subst import ToolSubst

config.name = "doubling"
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.substitutions.append(("%plugin", config.plugin))
llvm_config.use_default_substitutions()
llvm_config.add_tool_substitutions([ToolSubst("opt", unresolved="fatal")], config.llvm_tools_dir)
