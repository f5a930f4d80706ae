from eigenlens_engine.figures.by_feature import feature_figure  # noqa: F401
