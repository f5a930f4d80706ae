"""The page that asks how many dimensions the open data really has."""

from functools import partial

from eigenlens_engine.methods.dimension import figures, outputs
from eigenlens_engine.methods.dimension.own_data import MOST_NEIGHBOURS
from eigenlens_widgets.page import Page, stacked
from eigenlens_widgets.panels.dimensionality.controls import scaling_field, seed_field
from eigenlens_widgets.session import Session


class MyDataPage(Page):
    title = "My data"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Distances")
        self.scale = scaling_field(form)
        self.neighbours = form.slider(
            "Neighbours to follow",
            "dimension.neighbours",
            1,
            MOST_NEIGHBOURS,
            "How many of each row's nearest rows, over all features, are looked for again in fewer dimensions.",
        )
        seed_field(form)
        form.heading("Save as CSV")
        for label, table, tip in (
            ("Intrinsic dimension", outputs.intrinsic_table, "The three estimates."),
            ("Neighbours kept", outputs.neighbours_table, "For each number of components."),
        ):
            form.button(f"{label}…", partial(self.save_table, label.lower(), table), tip)

        self.watch(outputs.dimension_sentence, self.say)
        self.estimates = self.plot(figures.estimates_figure)
        self.kept = self.plot(figures.kept_figure)
        self.set_content(stacked(self.estimates, self.kept, shares=(2, 3)))
