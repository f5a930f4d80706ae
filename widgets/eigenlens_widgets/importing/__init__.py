"""The import preview: how a file is read, and the means to read it otherwise."""
