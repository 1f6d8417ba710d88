// A pass plugin that turns x + x into a shift.

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace {
struct Doubling : PassInfoMixin<Doubling> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (I.getOpcode() != Instruction::Add || I.getOperand(0) != I.getOperand(1))
        continue;
      I.replaceAllUsesWith(IRBuilder<>(&I).CreateShl(I.getOperand(0), 1));
      I.eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

bool parse(StringRef Name, FunctionPassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "doubling")
    Passes.addPass(Doubling());
  return Name == "doubling";
}
} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Doubling", "1",
          [](PassBuilder &Builder) { Builder.registerPipelineParsingCallback(parse); }};
}
