"""The first stage: any source, as a table."""

from typing import TYPE_CHECKING

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.samples import sample_table
from eigenlens_engine.stages import Run, source_stage

if TYPE_CHECKING:
    from eigenlens_engine.sources.streaming.opening import Stream


@source_stage
def source_stream(run: Run) -> "Stream | None":
    """How to read all rows of a table that stays on disk; None for a source that is held in memory."""
    source = open_source(run)
    if source.kind != "table" or source.sample or not source.paths:
        return None
    from eigenlens_engine.sources.streaming.opening import open_stream

    stream, notices = open_stream(source, run.read(lambda recipe: recipe.compute), run.progress)
    run.note(*notices)
    return stream


def note_sample_only(run: Run, work: str) -> None:
    """For work that needs its rows in memory. `work` starts the sentence, as in "Validation"."""
    if (stream := source_stream(run)) and stream.sample.n_samples < stream.n_rows:
        share = f"{stream.sample.n_samples:,} of {stream.n_rows:,} rows"
        run.note(Notice("sample-only", f"{work} cannot be streamed, and rests on the sample: {share}.", "warning"))


@source_stage
def source_table(run: Run) -> Dataset:
    """The source's rows and columns, with guessed roles. Of a streamed table, a sample of the rows."""
    source = open_source(run)
    # Imported late: their libraries would delay the first window.
    if source.kind == "images":
        from eigenlens_engine.sources.pictures.table import pixel_table

        return pixel_table(run)
    if source.kind == "texts":
        from eigenlens_engine.sources.texts.table import text_table

        return text_table(run)
    if source.kind == "camera":
        from eigenlens_engine.sources.camera.table import camera_table

        return camera_table(run)
    if source.sample:
        return sample_table(source.sample)
    if stream := source_stream(run):
        return stream.sample
    from eigenlens_engine.sources.tables.table import read_source

    return read_source(source, run.progress)


def source_rows(run: Run) -> Rows[Dataset]:
    """All of the source's rows. `source_table` is their sample."""
    if stream := source_stream(run):
        from eigenlens_engine.sources.streaming.chunks import streamed_rows

        run.note(*stream.sample.notices)
        return streamed_rows(stream)
    return Rows(source_table(run))
