"""Files, folders and archives, read into datasets."""
