"""`project_table`, for programs."""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.stages import Run

if TYPE_CHECKING:
    import pandas as pd


def project_table(path: str | os.PathLike[str], title: str) -> "pd.DataFrame":
    """One table of a saved project, computed as the window does. Its notices are in `.attrs["notices"]`.

    "Data" is every row and column, and "Prepared" the matrix that PCA gets; both are indexed by the row's position in
    the source. The other titles are those of the results: see docs/reports.md.
    """
    import pandas as pd

    from eigenlens_engine.catalogue import all_methods
    from eigenlens_engine.method import Table
    from eigenlens_engine.prepare import api
    from eigenlens_engine.prepare.stages import full_table, prepared
    from eigenlens_engine.project.opening import open_project
    from eigenlens_engine.project.results import restore_results

    tables = {output.id: output for method in all_methods() for output in method.outputs_of(Table)}
    if title not in (titles := dict.fromkeys(["Data", "Prepared", *tables])):
        raise SettingsError(f"There is no table “{title}”. There are {', '.join(titles)}.")
    opened = open_project(Path(path))
    for notice in opened.notices:
        if notice.code == "data-changed":
            warnings.warn(notice.text, stacklevel=2)
    run = Run(opened.project.recipe)
    restore_results(opened.project.results, run.under(opened.project.recipe))
    if title == "Data":
        frame = api.Table(full_table(run), ()).to_frame().set_axis(full_table(run).row_ids)
    elif title == "Prepared":
        frame = pd.DataFrame(prepared(run).values, prepared(run).data.row_ids, list(prepared(run).features))
    else:
        if (table := tables[title].build(run)) is None:
            raise DataError(f"This analysis has no table “{title}”.")
        names, cells = zip(*table.columns, strict=True)
        frame = pd.DataFrame(dict(enumerate(cells))).set_axis(names, axis=1)
    frame.attrs["notices"] = tuple(notice.text for notice in (*opened.notices, *run.notices))
    return frame
