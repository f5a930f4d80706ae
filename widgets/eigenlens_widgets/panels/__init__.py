"""One package a tab. Each lists its pages in `PAGES`."""
