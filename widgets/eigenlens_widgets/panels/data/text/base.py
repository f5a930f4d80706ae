"""What the two text pages share: where the texts come from, and how they are cleaned."""

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.texts.stages import corpus
from eigenlens_engine.stages import Run
from eigenlens_widgets.page import Page
from eigenlens_widgets.session import Session

_SWITCHES = {
    "headers": ("Strip headers", "The “From: …” and “Subject: …” lines that open a mail."),
    "quotes": ("Strip quotes", "Lines that start with > or |, and lines such as “Someone wrote:”."),
    "footers": (
        "Strip footers",
        "The last block, after an empty line or a line of dashes. In a text with no signature, that is its last "
        "paragraph.",
    ),
    "punctuation": ("Strip punctuation", "When words are counted, punctuation and symbols become spaces."),
    "lower_case": ("Ignore case", "“Word” and “word” count as one."),
}


def is_kind(recipe: Recipe, kind: str) -> bool:
    return recipe.source is not None and recipe.source.kind == kind


class TextPage(Page):
    help = "texts"
    cleanings: tuple[str, ...] = tuple(_SWITCHES)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Texts")
        self.column = form.column(
            "Text column",
            "text.column",
            "Choosing a column adds its features to the table, for the other tabs.",
            first={None: "None added to the table"},
            accepts=lambda column: column.kind in ("text", "category"),
        )
        form.show_when(lambda recipe: is_kind(recipe, "table"), self.column)
        self.part = form.choice("Part", "text.part", {}, "A folder above the class folders, such as train or test.")
        form.set_shown(self.part, False)
        self.switches = {
            name: form.check(label, f"text.cleaning.{name}", tip)
            for name, (label, tip) in _SWITCHES.items()
            if name in self.cleanings
        }

    def watch_parts(self) -> None:
        """To be called after the page's leading watch."""
        self.watch(_parts, self._show_parts)

    def _show_parts(self, parts: dict[str, int]) -> None:
        self.part.set_options({"": "All parts", **{name: f"{name} ({count:,})" for name, count in parts.items()}})
        self.form.set_shown(self.part, bool(parts))


def _parts(run: Run) -> dict[str, int]:
    return corpus(run).parts if open_source(run).kind == "texts" else {}
