"""A model file: a zip of one JSON document and the arrays that it names, in numpy's format without pickle."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from eigenlens_engine.core.files import replacing, sparing
from eigenlens_engine.project.archive import new_archive, opened_archive, read_document
from eigenlens_engine.project.documents import Format
from eigenlens_engine.project.links import linked_paths
from eigenlens_engine.project.models.components import SavedPca, saved_pca
from eigenlens_engine.project.models.faces import SavedFaces, saved_faces
from eigenlens_engine.stages import Run

Model = SavedPca | SavedFaces
ModelKind = Literal["pca", "faces"]

_DOCUMENT_NAME = "model.json"


@dataclass(frozen=True)
class _Saved:
    pca: SavedPca | None = None
    faces: SavedFaces | None = None


_MODEL = Format("Eigenlens model", _Saved)


def save_model(run: Run, kind: ModelKind, path: Path) -> None:
    saved = _Saved(pca=saved_pca(run)) if kind == "pca" else _Saved(faces=saved_faces(run))
    with sparing(run.read(linked_paths)), replacing(path) as draft, new_archive(draft) as archive:

        def store(array: Any) -> str:
            run.progress(None, f"Saving {path.name}")
            name = f"{len(archive.namelist()) + 1}.npy"
            with archive.open(name, "w", force_zip64=True) as file:
                np.lib.format.write_array(file, array, version=(2, 0), allow_pickle=False)
            return name

        archive.writestr(_DOCUMENT_NAME, _MODEL.encode(saved, store))


def open_model(path: Path) -> Model:
    with opened_archive(path, _MODEL) as archive:

        def fetch(name: object) -> Any:
            with archive.open(str(name)) as file:
                np.lib.format.read_magic(file)
                shape, _, kind = np.lib.format.read_array_header_2_0(file)
                # Checked before the memory is set aside.
                if kind.kind not in "fi" or math.prod(shape) * kind.itemsize > archive.getinfo(str(name)).file_size:
                    raise ValueError(f"{name} is not an array of numbers")
                file.seek(0)
                return np.lib.format.read_array(file, allow_pickle=False)

        saved, unknown = _MODEL.decode(read_document(archive, _DOCUMENT_NAME, _MODEL), path.name, fetch)
    model = saved.pca or saved.faces
    # A step that is passed over would make every score wrong.
    if model is None or unknown:
        raise _MODEL.damaged(path.name, "it holds a step that this Eigenlens does not know, or comes from a newer one")
    return model
