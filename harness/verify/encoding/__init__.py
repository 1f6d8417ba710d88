"""What IR does on all inputs, as formulas. It shares only `langref` and types with the interpreter.

Where it is not exact, it gives the source less freedom than the LangRef does and the output more.
That can cost a proof, but never make one.
"""
