"""What a score has to say about replicates."""

from eigenlens_engine.prepare.stages import table
from eigenlens_engine.stages import Run, stage


@stage
def kept_together(run: Run) -> str | None:
    """The column whose rows are kept together. Whatever validates calls this, for the notices of its headline."""
    together = table(run).together
    return together.name if together else None
