"""The comparison of texts in the catalogue."""

from eigenlens_engine.method import Chart, Excerpt, Facts, Finding, Method, Part, Sentence, Table, never
from eigenlens_engine.methods.texts import outputs
from eigenlens_engine.methods.texts.figures import lengths_figure, words_figure
from eigenlens_engine.methods.texts.summary import class_words, text_classes
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.stages import Run


def _facts(run: Run) -> dict[str, object]:
    classes = {
        group.name: {
            "n_documents": len(group.rows),
            "median_words": group.quartiles["word count"][1],
            "quartiles": {measure.replace(" ", "_"): values for measure, values in group.quartiles.items()},
            "top_words": top.words,
            "only_here": top.own,
        }
        for group, top in zip(text_classes(run), class_words(run), strict=True)
    }
    return {"classes": classes}


_WORDS = "The commonest long words of this class."
_OUTPUTS = [
    Finding("texts.lengths", outputs.lengths_sentence),
    Finding("texts.words", outputs.words_sentence),
    Facts("texts.classes", _facts),
    Excerpt("Text medians", outputs.medians_table),
    Table("Text classes", outputs.classes_table),
    Table("Top words", outputs.top_words_table),
    Table("Text features", outputs.features_table),
    Chart("texts.lengths", lengths_figure, "The lengths of the texts."),
    Chart("texts.left", lambda run: words_figure(run, 0), _WORDS),
    Chart("texts.right", lambda run: words_figure(run, 1) if len(text_classes(run)) > 1 else None, _WORDS),
]

METHOD = Method(
    "text",
    "Compare classes of texts by their lengths and most frequent words, and turn them into a table.",
    [
        Part("Preparation", [Sentence("texts.steps", outputs.text_steps)], in_command=False),
        Part("Texts", _OUTPUTS),
        Part("Texts", [Finding("texts.lists", outputs.word_lists)], reported=never),
    ],
    applies=lambda run: open_source(run).kind == "texts" or bool(run.read(lambda recipe: recipe.text.column)),
)
