"""Principal components of a set of pictures and of its subsets, all from one matrix of inner products.

The inner product of two pictures depends on no third one, so a fit on a block of the matrix knows nothing of the
pictures outside the block.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.eigen import axis_signs, leading_eigenpairs
from eigenlens_engine.maths.moments import moments_of
from eigenlens_engine.maths.pca import PcaModel, pca_from_moments
from eigenlens_engine.sources.pictures.framing import Pixels

# A variance this far below the largest is rounding, as between two copies of a picture.
_NOISE_RATIO = 1e-10
_EASY_GRAM_SIZE = 5000
_EASY_BLOCK_SIZE = 1000  # a larger fit of pictures with far fewer pixels is quicker through their covariance
_EASY_COVARIANCE_SIZE = 256
_CHUNK_VALUES = 16_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Components fitted on the training pictures alone, as both sets' scores on them."""

    train: Floats
    test: Floats
    variances: Floats  # all above zero
    test_squares: Floats  # each test picture's squared distance from the mean training picture

    @property
    def n_components(self) -> int:
        return len(self.variances)


@dataclass(frozen=True, eq=False)
class Products:
    """Of test and training pictures, centred on the mean training picture: all that a distance needs."""

    cross: Floats  # test x training
    test_squares: Floats
    train_squares: Floats


def products_of(test: Floats, train: Floats) -> Products:
    return Products(test @ train.T, np.einsum("ij,ij->i", test, test), np.einsum("ij,ij->i", train, train))


@dataclass(frozen=True, eq=False)
class FaceSpace:
    values: Pixels
    mean: Floats
    gram: Floats | None  # of the centred pictures; None for many small ones, whose covariance is the smaller matrix

    def model(self, count: int, progress: Progress = silent) -> tuple[PcaModel, Floats]:
        """Up to `count` components of all the pictures, and their scores."""
        if self.gram is None:
            model = _by_covariance(self.values, count, progress)
            return model, model.transform(self.values, progress=progress)  # type: ignore[arg-type]
        n_pictures, n_pixels = self.values.shape
        squares, mixtures = leading_eigenpairs(self.gram, min(count, n_pictures - 1), progress)
        lengths = np.sqrt(squares[: rank_of(squares[: len(mixtures)])])[:, None]
        mixtures = mixtures[: len(lengths)]
        axes, variance = np.empty((len(mixtures), n_pixels)), np.empty(n_pixels)
        for columns, chunk in _centred_columns(self.values, self.mean, progress, "Drawing the eigenfaces"):
            axes[:, columns] = (mixtures / lengths) @ chunk
            variance[columns] = np.einsum("ij,ij->j", chunk, chunk) / (n_pictures - 1)
        signs = axis_signs(axes)[:, None]
        spectrum = squares[: rank_of(squares)] / (n_pictures - 1)
        model = PcaModel(n_pictures, self.mean, np.ones(n_pixels), axes * signs, spectrum, variance, "gram")
        return model, np.ascontiguousarray((mixtures * lengths * signs).T)

    def fit(self, train: Ints, test: Ints, count: int, progress: Progress = silent) -> Fit:
        """Up to `count` components of the pictures at the positions `train`."""
        if self.gram is None or len(train) > max(1.5 * self.values.shape[1], _EASY_BLOCK_SIZE):
            model = _by_covariance(self.values[train], count, progress)
            known, unknown = self.values[train] - model.mean, self.values[test] - model.mean
            axes = model.components.T
            return Fit(known @ axes, unknown @ axes, model.explained_variance, np.sum(unknown**2, axis=1))
        block = self.gram[np.ix_(train, train)]
        means = block.mean(axis=0)
        block -= means
        block -= (means - means.mean())[:, None]
        squares, mixtures = leading_eigenpairs(block, min(count, len(train)), progress)
        return self.fit_from(train, test, squares[: len(mixtures)], mixtures)

    def fit_from(self, train: Ints, test: Ints, squares: Floats, mixtures: Floats) -> Fit:
        """The fit that belongs to these eigenpairs of the training pictures' centred inner products."""
        assert self.gram is not None
        rank = rank_of(squares, self.gram.diagonal().max())
        lengths, mixtures = np.sqrt(squares[:rank]), mixtures[:rank].T
        products = self.products(train, test)
        variances = squares[:rank] / (len(train) - 1)
        return Fit(mixtures * lengths, products.cross @ mixtures / lengths, variances, products.test_squares)

    def products(self, train: Ints, test: Ints) -> Products:
        if self.gram is None:
            mean = self.values[train].mean(axis=0, dtype=np.float64)
            return products_of(self.values[test] - mean, self.values[train] - mean)
        # The rows of the matrix sum to zero, so the few rows outside the training set give the sum of those inside.
        outside = np.delete(np.arange(len(self.gram)), train)
        with_mean = self.gram[outside].sum(axis=0) / -len(train)
        offsets = with_mean - with_mean[train].mean() / 2
        squares = np.maximum(self.gram.diagonal() - 2 * offsets, 0)
        cross = self.gram[np.ix_(test, train)] - offsets[test, None] - offsets[train]
        return Products(cross, squares[test], squares[train])


def face_space(values: Pixels, progress: Progress = silent) -> FaceSpace:
    n_pictures, n_pixels = values.shape
    mean = values.mean(axis=0, dtype=np.float64)
    if n_pictures > n_pixels and (n_pictures > _EASY_GRAM_SIZE or n_pixels <= _EASY_COVARIANCE_SIZE):
        return FaceSpace(values, mean, None)
    parts = (chunk @ chunk.T for _, chunk in _centred_columns(values, mean, progress, "Comparing the pictures"))
    gram = next(parts)
    for part in parts:
        gram += part
    return FaceSpace(values, mean, gram)


def rank_of(squares: Floats, scale: float = 0) -> int:
    """How many of these falling eigenvalues are more than rounding, beside the first of them or `scale`."""
    rank = int(np.count_nonzero(squares > _NOISE_RATIO * max(squares[0], scale)))
    if not rank:
        raise _all_alike()
    return rank


def _all_alike() -> DataError:
    return DataError("The pictures in the fit are all the same, so there are no eigenfaces. Add different ones.")


def _by_covariance(values: Pixels, count: int, progress: Progress) -> PcaModel:
    moments = moments_of(values, progress)  # type: ignore[arg-type]
    if not moments.scatter.any():
        raise _all_alike()
    model = pca_from_moments(moments, min(count, len(values) - 1, values.shape[1]), "none", progress=progress)
    return model.first(rank_of(model.explained_variance))


def _centred_columns(values: Pixels, mean: Floats, progress: Progress, activity: str) -> Iterator[tuple[slice, Floats]]:
    """In float64, a few at a time: a whole centred copy would take twice the memory of the pictures."""
    step = max(_CHUNK_VALUES // len(values), 1)
    for start in range(0, len(mean), step):
        progress(start / len(mean), activity)
        columns = slice(start, start + step)
        yield columns, values[:, columns] - mean[columns]
