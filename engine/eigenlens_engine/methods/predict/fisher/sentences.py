"""Fisher's discriminant in words."""

import numpy as np

from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.methods.predict.fisher.stages import lda_fit, lda_input, lda_validation, training_accuracy
from eigenlens_engine.stages import Run
from eigenlens_engine.validate.sentences import group_sizes_text, refitting

_FLATTERY = 0.02  # an accuracy further above the balanced one owes too much to the large classes to be quoted


def accuracy_sentence(run: Run) -> str:
    validation, target = lda_validation(run), lda_input(run).target
    found, sizes = np.diag(validation.confusion), validation.confusion.sum(axis=1)
    worst = int(np.argmin(np.where(sizes > 0, found / np.maximum(sizes, 1), 2)))
    weakest = f"It finds {found[worst]:,} of the {counted(int(sizes[worst]), 'row')} of “{target.labels[worst]}”."
    doubt = "" if validation.balanced_accuracy > validation.luck else " Chance alone could give this score."
    if validation.accuracy > validation.balanced_accuracy + _FLATTERY:
        return (
            f"Fisher's discriminant has a balanced accuracy of {validation.balanced_accuracy:.1%} for “{target.name}” "
            f"on unseen rows ({validation.scheme}); guessing gets {1 / np.count_nonzero(sizes):.1%}. {weakest}{doubt}"
        )
    return (
        f"Fisher's discriminant names the right “{target.name}” for {validation.accuracy:.1%} of unseen "
        f"rows ({validation.scheme}) and {training_accuracy(run):.1%} of the rows it was fitted to; "
        f"always naming the largest class gets {validation.baseline:.1%}.{'' if found[worst] else f' {weakest}'}{doubt}"
    )


def methods_text(run: Run) -> str:
    target, model, validation = lda_input(run).target, lda_fit(run), lda_validation(run)
    classes = listed([f"{size:,} of “{label}”" for label, size in zip(target.labels, model.counts, strict=True)], 20)
    rule = "" if run.read(lambda recipe: recipe.lda.shrinkage) else " (Chen et al., 2010)"
    shrunk = f", with the covariance shrunk by {model.shrinkage:.2g} towards its diagonal{rule}"
    n_tested = int(validation.confusion.sum())
    sampled = f" on a random {counted(n_tested, 'sample')}" if n_tested < model.counts.sum() else ""
    sentences = [
        f"The {len(target.labels):,} classes of “{target.name}” ({classes}) were separated by linear discriminant "
        f"analysis (Fisher, 1936) of {counted(len(model.mean), 'feature')}{shrunk if model.shrinkage else ''}. "
        f"The priors were the classes' shares. Its accuracy by {validation.scheme}{sampled} was "
        f"{validation.accuracy:.1%}, against {validation.baseline:.1%} for always naming the largest class, and its "
        f"balanced accuracy was {validation.balanced_accuracy:.1%}.",
        group_sizes_text(validation.tested),
        refitting(run),
    ]
    if validation.is_optimistic:
        sentences.append("The features were chosen beforehand, not again in each fold, so these scores are optimistic.")
    return " ".join(filter(None, sentences))
