from eigenlens_engine.figures.distances import MOST_NAMED, distance_figure  # noqa: F401
from eigenlens_engine.methods.pca.outliers import parts_figure  # noqa: F401
