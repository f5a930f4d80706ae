"""The command line. It imports no Qt unless a command has to draw."""
