"""The choices of eigenfaces."""

import math
from dataclasses import dataclass, field
from typing import Literal

SYNTHETIC_FACES = "synthetic faces"

Grouping = Literal["auto", "folder", "top-folder", "name", "first-word", "last-word", "none"]
Distance = Literal["euclidean", "cosine", "mahalanobis"]
Method = Literal["pixels", "eigenfaces", "fisherfaces", "svm"]
Scheme = Literal["kfold", "first", "loo"]

GROUPING_NAMES: dict[Grouping, str] = {
    "auto": "Automatic",
    "folder": "Folder",
    "top-folder": "Outermost folder",
    "name": "File name without its number",
    "first-word": "First word of the file name",
    "last-word": "Last word of the file name",
    "none": "No grouping",
}
DISTANCE_NAMES: dict[Distance, str] = {"euclidean": "Euclidean", "cosine": "Cosine", "mahalanobis": "Mahalanobis"}
METHOD_NAMES: dict[Method, str] = {
    "pixels": "Raw pixels",
    "eigenfaces": "Eigenfaces",
    "fisherfaces": "Fisherfaces",
    "svm": "Whitened + SVM",
}
SCHEME_NAMES: dict[Scheme, str] = {"kfold": "Folds", "first": "First n a person", "loo": "Leave one out"}


@dataclass(frozen=True)
class Crop:
    """In pixels of the uncropped picture, from its top left corner."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Framing:
    """What is done to every picture, in this order."""

    crop: Crop | None = None
    resize: float | None = None  # a factor; None shrinks only pictures that are too large to explore at ease
    trim: int = 0  # pixels cut from every side


@dataclass(frozen=True)
class Eyes:
    """Clicked by the user, in pixels of the upright picture. `left` is the one on the left of the aligned face."""

    left: tuple[float, float]
    right: tuple[float, float]

    def __post_init__(self) -> None:
        if not 1 <= math.dist(self.left, self.right) < math.inf:
            raise ValueError("the eyes must be at least a pixel apart")


@dataclass(frozen=True)
class Query:
    """A picture to recognise: a file, or else one of the gallery's by its row id, or else a typical one."""

    picture: int | None = None
    path: str = ""
    stamp: int = 0  # as in `Source`
    eyes: Eyes | None = None  # in that file


@dataclass(frozen=True)
class Recognition:
    method: Literal["eigenfaces", "fisherfaces"] = "eigenfaces"
    farthest: bool = False
    unknown_beyond: float | None = None  # None takes the thresholds from the gallery
    not_face_beyond: float | None = None


@dataclass(frozen=True)
class Validation:
    scheme: Scheme = "kfold"
    n_folds: int = 5
    n_first: int = 5
    method: Method = "eigenfaces"  # the one whose mistakes are shown
    with_svm: bool = False


@dataclass(frozen=True)
class FaceView:
    """Choices that change what is drawn, and no fit."""

    x: int = 1  # the face map's components, from 1
    y: int = 2
    thumbnails: bool = True
    walk: tuple[float, ...] = ()  # steps along the first components, in standard deviations
    walk_from: Literal["mean", "picture"] = "mean"


@dataclass(frozen=True)
class FaceSettings:
    grouping: Grouping = "auto"
    min_pictures: int = 1
    table_width: int | None = None  # of the pictures in a table of pixel columns; None works it out
    framing: Framing = field(default_factory=Framing)
    equalise: bool = False
    n_components: int = 40
    skip: int = 0  # leading components that matching ignores
    distance: Distance = "euclidean"
    query: Query = field(default_factory=Query)
    recognition: Recognition = field(default_factory=Recognition)
    validation: Validation = field(default_factory=Validation)
    view: FaceView = field(default_factory=FaceView)
    align: bool = False  # find each face and cut it out, before the framing
    eyes: tuple[tuple[str, Eyes], ...] = ()  # by the picture's path in the source
