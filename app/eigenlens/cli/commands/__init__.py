"""One module a command, named after it. Each has a `COMMAND`, and its docstring is the help."""
