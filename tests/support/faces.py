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


def photo(person, picture, size=(240, 200)):
    """A drawn face at a random place, size and tilt, and where the point between its eyes has gone."""
    rng = np.random.default_rng([person, picture])
    zoom, tilt = rng.uniform(2, 2.8), rng.uniform(-10, 10)
    head = Image.fromarray(face(person, picture)).resize((round(40 * zoom), round(48 * zoom)), Image.Resampling.BICUBIC)
    head = head.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor=215)
    corner = int(rng.integers(size[0] - head.width)), int(rng.integers(size[1] - head.height))
    canvas = Image.new("L", size, 215)
    canvas.paste(head, corner)
    return np.asarray(canvas), complex(corner[0] + head.width / 2, corner[1] + head.height / 2 - 2 * zoom)


def photo_files(n_people, n_pictures):
    return {f"p{who + 1}/{at + 1}.png": photo(who, at)[0] for who in range(n_people) for at in range(n_pictures)}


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
