"""The reduction of camera events in the catalogue."""

from eigenlens_engine.method import Chart, Finding, Method, Part, Sentence, Table
from eigenlens_engine.methods.camera import outputs
from eigenlens_engine.methods.camera.figures import cleaned_figure
from eigenlens_engine.sources.current import open_source

_METHODS = (
    "Each pixel's waveform was reduced to an amplitude and a time, each image was cleaned and described by its "
    "moments (Hillas, 1985), and the direction was found where the axes of the images cross."
)
_OUTPUTS = [
    Finding("camera.reduction", outputs.showers_sentence),
    Finding("camera.errors", outputs.errors_sentence),
    Sentence("camera.reduction", lambda _: _METHODS),
    Table("Events", outputs.events_table),
    Table("Hillas parameters", outputs.images_table, shown=True),
    Table("Data reduction", outputs.sizes_table, shown=True),
    Chart("camera.cleaned", cleaned_figure, "One camera image after cleaning, with its Hillas ellipse."),
]

METHOD = Method(
    "camera",
    "",
    [Part("Camera events", _OUTPUTS)],
    applies=lambda run: open_source(run).kind == "camera",
    references={
        "Hillas, 1985": "Hillas AM (1985). Cerenkov light images of EAS produced by primary gamma rays and by nuclei. "
        "Proceedings of the 19th International Cosmic Ray Conference 3, 445–448."
    },
)
