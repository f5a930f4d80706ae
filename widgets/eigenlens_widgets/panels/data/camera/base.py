"""What the two camera pages share: the settings of the reduction."""

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.camera import MOST_SIMULATED_EVENTS
from eigenlens_widgets.page import Page


class ReductionPage(Page):
    help = "camera"

    @classmethod
    def applies_to(cls, recipe: Recipe) -> bool:
        return recipe.source is not None and recipe.source.kind == "camera"

    def add_reduction_settings(self) -> None:
        form = self.form
        form.heading("Reduction")
        self.window_length = form.integer(
            "Pulse window (samples)", "camera.window", 1, 100, "A pixel's amplitude is its largest sum over so many."
        )
        self.core = form.number(
            "Core level",
            "camera.core",
            0.01,
            1e9,
            "Pixels this bright stay if they touch another such.",
            suffix=" p.e.",
        )
        self.boundary = form.number(
            "Boundary level", "camera.boundary", 0.01, 1e9, "Pixels this bright stay beside a core.", suffix=" p.e."
        )
        form.integer("Fewest pixels", "camera.min_pixels", 2, 1000, "A smaller image gets missing values.")

    def add_simulator_settings(self) -> None:
        form = self.form
        heading = form.heading("Toy simulator")
        self.n_events = form.integer(
            "Events", "camera.simulated_events", 1, MOST_SIMULATED_EVENTS, "About half are gamma rays."
        )
        seed = form.integer("Random seed", "camera.seed", 0, 999_999, "The same seed gives the same showers.")
        form.show_when(
            lambda recipe: recipe.source is not None and bool(recipe.source.sample), heading, self.n_events, seed
        )
