"""The figures that the pages and the report share."""
