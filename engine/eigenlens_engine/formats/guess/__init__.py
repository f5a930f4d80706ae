"""What a file does not state, and has to be inferred: its layout and its columns' roles."""
