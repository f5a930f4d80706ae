"""How texts are cleaned, measured and turned into a table."""

from dataclasses import dataclass, field
from typing import Literal

PART_COLUMN = "part"
MADE_UP_TEXTS = "made-up texts"  # the `Source.sample` of the built-in corpus
HOBBY_MAILS = "hobby mails"  # the same, with texts of like length in every class

Features = Literal["tfidf", "counts", "lengths"]
Measure = Literal["word count", "longest word", "mean word length"]


@dataclass(frozen=True)
class Cleaning:
    headers: bool = False
    quotes: bool = False
    footers: bool = False
    punctuation: bool = True
    lower_case: bool = True
    bare_lengths: bool = False  # whether lengths too are measured without punctuation


@dataclass(frozen=True)
class TextSettings:
    column: str | None = None  # of a table; its features then join the table
    part: str = ""  # a folder above the class folders, such as "train"; empty means all of them
    cleaning: Cleaning = field(default_factory=Cleaning)
    measure: Measure = "word count"  # the one whose histograms are shown
    min_length: int = 6  # of a top word
    n_top: int = 25
    left_class: str | None = None  # the two whose top words are drawn; None takes the first ones
    right_class: str | None = None
    features: Features = "tfidf"
    vocabulary: int = 500
    skip_common: bool = True  # leave English words such as "the" out of the table
