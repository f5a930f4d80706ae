"""What the user calls things: features, groups of samples and their classes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Split:
    """A part of each sample's name."""

    column: str
    separators: str  # any of these characters; "" cuts between letters and digits
    first: int  # from 0, or from the end if negative
    last: int


@dataclass(frozen=True)
class GroupColumn:
    """A column of labels that the user made. What is typed stands over what is split off."""

    name: str
    split: Split | None = None
    typed: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each label with its members
    by: str = ""  # the column that names the members. Without one they are row ids,
    n_rows: int = 0  # of a table of this length
    from_values: bool = False  # computed from the features, as clusters are, so that a test of them is circular


@dataclass(frozen=True)
class Classes:
    column: str
    names: tuple[tuple[str, str], ...]  # in order: as read, and as shown. Two that are shown alike are one class.


@dataclass(frozen=True)
class Naming:
    """What a model keeps of all this, to call new rows and their columns the same."""

    features: tuple[tuple[str, str], ...] = ()  # key and name
    groups: tuple[GroupColumn, ...] = ()
    classes: tuple[Classes, ...] = ()
