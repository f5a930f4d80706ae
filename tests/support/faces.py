import io
from functools import cache

import numpy as np
from PIL import Image

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.pictures.synthetic import drawn_faces
from eigenlens_engine.stages import Run


@cache
def _drawn():
    return np.array([np.rint(grey[::2, ::2] * 255) for _, grey in drawn_faces()], np.uint8).reshape(-1, 10, 48, 40)


def face(person, picture):
    """A small drawn face as 8-bit grey; both count from 0."""
    return _drawn()[person, picture]


def encoded(pixels, kind="PNG", **options):
    file = io.BytesIO()
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(file, kind, **options)
    return file.getvalue()


def write_files(folder, files):
    """Arrays are saved as PNG, whatever their name says."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else encoded(content))
    return folder


def face_files(n_people, n_pictures):
    return {f"p{who + 1}/{at + 1}.png": face(who, at) for who in range(n_people) for at in range(n_pictures)}


def face_run(path, cache=None, **settings):
    """A run on these pictures. `framing__trim=2` sets "faces.framing.trim"."""
    changes = {f"faces.{name.replace('__', '.')}": value for name, value in settings.items()}
    return Run(Recipe(source_for([path])).changed(changes), cache)


def notice(run, code):
    (found,) = [notice for notice in run.notices if notice.code == code]
    return found
