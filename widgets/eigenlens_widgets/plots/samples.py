from eigenlens_engine.core.figure_rows import colour_column, colouring, row_describer, sample_points  # noqa: F401
