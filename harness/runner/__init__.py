"""Has lit read and run a test, and keeps a transcript of its compilers and checkers."""
