from eigenlens_engine.methods.pca.figures import loadings_figure, score_figure, scree_figure  # noqa: F401
