"""A small corpus that needs no file: mails on three hobbies, put together at random from stock phrases."""

import numpy as np

from eigenlens_engine.core.notices import Notice
from eigenlens_engine.settings.texts import HOBBY_MAILS
from eigenlens_engine.sources.texts.corpus import Corpus, Document

_PER_CLASS = 80
_STRAY_SHARE = 0.25  # of a mail's nouns, those that come from any of the hobbies
_NOUNS = {
    "astronomy": "telescope eyepiece nebula galaxy mirror exposure comet tripod filter cluster eclipse magnification "
    "spectroscope moon",
    "baking": "dough starter flour oven crust butter yeast loaf pastry recipe crumb tin sourdough rye",
    "gardening": "compost seedling tomato greenhouse soil trellis mulch orchard cutting hedge spade bulb beetroot pond",
}
_SENTENCES_PER_MAIL = {"astronomy": 9, "baking": 4, "gardening": 6}
_SENTENCES: tuple[str, ...] = (
    "I checked the {} again yesterday, because the {} looked odd.",
    "Has anyone compared this {} with an older {}?",
    "The {} was better than I expected.",
    "My neighbour thinks that the {} matters more than the {}.",
    "After a week of trying, the {} is still a problem.",
    "Next weekend I will start with the {} and leave the {} alone.",
    "A little patience with the {} really helps.",
    "Which {} would you suggest to a beginner?",
    "I wrote down everything about the {}, but forgot the {}.",
    "The weather seems to change the {} too.",
)
# No word here has five letters, so that the lists of long words hold the subjects alone.
_PLAIN_SENTENCES = (
    "I had a look at the {} and then at the {}.",
    "Is this {} as good as an old {}?",
    "The {} did very well.",
    "My son says that the {} is to do with the {}.",
    "A week on, the {} is no good yet.",
    "Who can tell me more on the {}?",
)


def made_up_corpus(name: str) -> Corpus:
    rng = np.random.default_rng(0)
    lengths, stock = _SENTENCES_PER_MAIL, _SENTENCES
    if name == HOBBY_MAILS:
        lengths, stock = dict.fromkeys(_NOUNS, 6), _PLAIN_SENTENCES
    documents = tuple(
        Document(f"{hobby}/{number}.txt", _mail(hobby, number, lengths[hobby], stock, rng), hobby)
        for hobby in _NOUNS
        for number in range(1, _PER_CLASS + 1)
    )
    return Corpus(documents, (Notice("made-up", "These texts are made up: stock phrases, put together at random."),))


def _mail(hobby: str, number: int, n_sentences: int, stock: tuple[str, ...], rng: np.random.Generator) -> str:
    def noun() -> str:
        nouns = _NOUNS[str(rng.choice(list(_NOUNS))) if rng.random() < _STRAY_SHARE else hobby].split()
        return nouns[int(len(nouns) * rng.random() ** 1.6)]  # the first ones most often

    def sentence() -> str:
        return str(rng.choice(stock)).format(noun(), noun())

    quoted = "".join(f"> {sentence()}\n" for _ in range(rng.integers(4)))
    body = " ".join(sentence() for _ in range(1 + rng.poisson(n_sentences * rng.gamma(4, 0.25))))
    return (
        f"From: member{number}@{hobby}.example\nSubject: About the {noun()}\n\n"
        f"{'Another member wrote:' if quoted else 'Hello all,'}\n{quoted}\n{body}\n\n"
        f"--\nPosted through the {hobby} circle's mailing list\n"
    )
