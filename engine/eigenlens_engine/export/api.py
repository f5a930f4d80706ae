"""`project_table`, for programs."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.stages import Run

if TYPE_CHECKING:
    import pandas as pd


def project_table(path: str | os.PathLike[str], title: str) -> "pd.DataFrame":
    """One table of a saved project, computed as the window does. Its notices are in `.attrs["notices"]`.

    "Data" is every row and column, and "Prepared" the matrix that PCA gets; both are indexed by the row's position in
    the source. The other titles are those of the results: see docs/reports.md.
    """
    import pandas as pd

    from eigenlens_engine.prepare.api import Table
    from eigenlens_engine.prepare.stages import full_table, prepared
    from eigenlens_engine.project.opening import open_project

    results = _results()
    if title not in (titles := ["Data", "Prepared", *results]):
        raise SettingsError(f"There is no table “{title}”. There are {', '.join(titles)}.")
    opened = open_project(Path(path))
    run = Run(opened.project.recipe)
    if title == "Data":
        frame = Table(full_table(run), ()).to_frame().set_axis(full_table(run).row_ids)
    elif title == "Prepared":
        frame = pd.DataFrame(prepared(run).values, prepared(run).data.row_ids, list(prepared(run).features))
    else:
        names, cells = zip(*results[title](run).columns, strict=True)
        frame = pd.DataFrame(dict(enumerate(cells))).set_axis(names, axis=1)
    frame.attrs["notices"] = tuple(notice.text for notice in (*opened.notices, *run.notices))
    return frame


def _results() -> dict[str, Callable[[Run], ResultTable]]:
    from eigenlens_engine.methods.faces import outputs as faces
    from eigenlens_engine.methods.pca import outputs as components
    from eigenlens_engine.methods.predict.fisher import outputs as fisher
    from eigenlens_engine.methods.selection import outputs as selection
    from eigenlens_engine.methods.selection.stages import current_method
    from eigenlens_engine.methods.selection.validation.stages import verdict

    return {
        "Variance": components.variance_table,
        "Loadings": components.loadings_table,
        "Discriminants": fisher.separation_table,
        "Discriminant confusion": fisher.confusion_table,
        "Selected features": lambda run: selection.picks_table(run, current_method(run)),
        "Validation": lambda run: selection.curve_table(verdict(run)),
        "Face predictions": lambda run: faces.evaluation_tables(run)[1],
    }
