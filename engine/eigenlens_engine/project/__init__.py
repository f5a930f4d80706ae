"""Projects and saved models: files that hold data only, so that opening one can never run code."""
