from eigenlens_engine.maths.sizes_figure import sizes_figure  # noqa: F401
