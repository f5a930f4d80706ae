"""The tables that analysis programs write. They are known by their cells, so also after a trip through Excel."""
