"""Labels that were computed from the features, as clusters are, always pass a test on those features."""

from eigenlens_engine.core.notices import Notice
from eigenlens_engine.stages import Run


def note_if_circular(run: Run, column: str) -> None:
    """Whatever tests, predicts or scores a column calls this, for the notice of its headline."""
    if column in run.read(lambda recipe: tuple(group.name for group in recipe.study.groups if group.from_values)):
        text = (
            f"“{column}” holds clusters that were made from this data, so any test or score of it is circular: "
            "clusters of pure noise pass too."
        )
        run.note(Notice("circular", text, "warning", rank="headline"))
