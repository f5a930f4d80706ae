"""The files of an analysis. Each function may run on a worker, and hands its painting to a `Paint`."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from eigenlens.report.contents import SHEET, Report
from eigenlens.report.gathering import gather
from eigenlens.report.markup import blocks_of, html_page
from eigenlens.report.pdf import pdf_steps
from eigenlens_engine.export.files import file_stem, replacing
from eigenlens_engine.export.tables import write_tables
from eigenlens_engine.export.workbook import write_workbook
from eigenlens_engine.notices import Notice
from eigenlens_engine.progress import Progress
from eigenlens_engine.stages import Run
from eigenlens_widgets.plots.export import Drawing, figure_bytes, figure_image, png_bytes

Result = TypeVar("Result")
Steps = Generator[None, None, Result]
Paint = Callable[[Steps[Any], Callable[[int], None]], Any]
"""Takes the steps on the application's thread and gives their result. It tells how many are done, as it goes."""


@dataclass(frozen=True)
class Written:
    files: list[Path]
    notices: list[Notice]  # on what the files lack


def paint_here(steps: Steps[Result], tell: Callable[[int], None]) -> Result:
    """The `Paint` for a program with one thread."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def save_html(run: Run, path: Path, paint: Paint) -> Written:
    report = gather(run)
    return Written([_saved(path, html_page(report, _pngs(report, paint, run.progress)))], report.omissions)


def save_pdf(run: Run, path: Path, paint: Paint) -> Written:
    report = gather(run)
    return Written([_saved(path, _pdf(report, paint, run.progress))], report.omissions)


def save_workbook(run: Run, path: Path) -> Written:
    report = gather(run, with_figures=False)
    return Written([path], report.omissions + write_workbook(report.tables, path, run.progress, report.notices))


def save_tables(run: Run, folder: Path) -> Written:
    report = gather(run, with_figures=False)
    return Written(_csv_files(report, folder, run.progress), report.omissions)


def save_everything(run: Run, folder: Path, paint: Paint) -> tuple[Report, Written]:
    report, progress = gather(run), run.progress
    files = _csv_files(report, folder, progress)
    cuts = write_workbook(report.tables, folder / "results.xlsx", progress, report.notices)
    pngs = _pngs(report, paint, progress)
    files += [
        folder / "results.xlsx",
        _saved(folder / "report.html", html_page(report, pngs)),
        _saved(folder / "report.pdf", _pdf(report, paint, progress)),
    ]
    for number, (figure, png) in enumerate(pngs.items(), 1):
        stem = folder / "figures" / f"{number:02}_{file_stem(figure.title)}"
        tell = partial(_tell, progress, number / len(pngs), "Saving the figures")
        files += [
            _saved(stem.with_suffix(".png"), png),
            _saved(stem.with_suffix(".svg"), paint(_step(partial(figure_bytes, figure, "svg", SHEET)), tell)),
            _saved(stem.with_suffix(".pdf"), paint(_step(partial(figure_bytes, figure, "pdf", SHEET)), tell)),
        ]
    return report, Written(files, report.omissions + cuts)


def _csv_files(report: Report, folder: Path, progress: Progress) -> list[Path]:
    write_tables(report.tables, folder, progress)
    return [folder / f"{file_stem(table.title)}.csv" for table in report.tables]


def _pngs(report: Report, paint: Paint, progress: Progress) -> dict[Drawing, bytes]:
    pngs = {}
    for done, exhibit in enumerate(report.exhibits):
        tell = partial(_tell, progress, done / len(report.exhibits), "Drawing the figures")
        pngs[exhibit.figure] = png_bytes(paint(_step(partial(figure_image, exhibit.figure, SHEET)), tell))
    return pngs


def _pdf(report: Report, paint: Paint, progress: Progress) -> bytes:
    blocks = blocks_of(report)
    return paint(pdf_steps(report.title, blocks), lambda done: progress(done / len(blocks), "Setting the pages"))


def _step(work: Callable[[], Result]) -> Steps[Result]:
    yield from ()
    return work()


def _tell(progress: Progress, share: float, activity: str, _: int) -> None:
    progress(share, activity)


def _saved(path: Path, contents: bytes) -> Path:
    with replacing(path) as draft:
        draft.write_bytes(contents)
    return path
