"""The words by which a page is known, read without building it: its help, and the labels that its code holds."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from inspect import isclass, isfunction
from types import CodeType, FunctionType

from eigenlens_engine.core.options import options_of
from eigenlens_engine.recipe import Recipe
from eigenlens_resources import resource_path
from eigenlens_widgets.page import Page

# A capital or a number first, and no full stop or loose end: that leaves out keys, tooltips and parts of sentences.
_LABEL = re.compile(r"(?:[A-Z\d]|[a-z]-?[A-Z])[^“”\n{}*]{0,40}[^\s.:,;(“]")
_PATH = re.compile(r"[a-z_]+(\.[a-z_]+)*")
_BUILDER = "_figure"
_LONGEST_PART = 20
_DEFAULTS = Recipe()
_COMPOSING = ("eigenlens_widgets.panels.", "eigenlens_widgets.controls.")


@cache
def help_sections(name: str) -> dict[str, str]:
    """The text under each heading of a help page."""
    _, *parts = re.split(r"^#+ (.*)$", resource_path("help", f"{name}.md").read_text(encoding="utf-8"), flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def labels_of(kind: type) -> list[str]:
    texts = _texts_of(kind)
    generated = [label for path in filter(_PATH.fullmatch, texts) for label in _generated_labels(path, texts)]
    return [text for text in dict.fromkeys([*texts, *generated]) if _LABEL.fullmatch(text)]


def plots_of(kind: type) -> str:
    """By the names of their builders, such as “scree” for `scree_figure`."""
    return " ".join(text.removesuffix(_BUILDER) for text in _texts_of(kind) if text.endswith(_BUILDER))


def parts_of_labels(kind: type) -> str:
    """For the labels that are put together as the page is built, such as “First” and “ feature”."""
    return " ".join(text for text in _texts_of(kind) if len(text) <= _LONGEST_PART and "." not in text)


@cache
def _texts_of(kind: type) -> list[str]:
    """Building every page would take seconds, so this follows what the constructor names, and collects its texts."""
    return list(dict.fromkeys(_texts(kind, kind, set())))


def _generated_labels(path: str, named: list[str]) -> Iterator[str]:
    """Those of `form.options(path, *names)`."""
    with suppress(AttributeError, TypeError):  # most such texts are no path of settings
        options = options_of(type(_DEFAULTS.get(path)))
        for option in [option for option in options if option.field in named] or options:
            yield option.label
            if option.label:
                yield from (option.annotation.__metadata__[-1].extra or {}).get("labels", {}).values()


def _texts(thing: object, owner: type, seen: set[object]) -> Iterator[str]:
    if isinstance(thing, str):
        yield thing
    elif isinstance(thing, Mapping | tuple):
        for part in [*thing, *thing.values()] if isinstance(thing, Mapping) else thing:
            yield from _texts(part, owner, seen)
    elif (isclass(thing) or isfunction(thing)) and thing.__module__.startswith(_COMPOSING) and thing not in seen:
        seen.add(thing)
        if isinstance(thing, FunctionType):
            yield from _texts((thing.__defaults__, thing.__kwdefaults__), owner, seen)
            yield from _texts_in(thing.__code__, thing.__globals__, owner, seen)
        elif thing is owner or not issubclass(thing, Page):
            for base in thing.__mro__:
                yield from _texts(vars(base).get("__init__"), thing, seen)


def _texts_in(code: CodeType, names: dict[str, object], owner: type, seen: set[object]) -> Iterator[str]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _texts_in(constant, names, owner, seen)
        else:
            yield from _texts(constant, owner, seen)
    yield from (name for name in code.co_names if name.endswith(_BUILDER))
    for name in code.co_names:
        for thing in (names.get(name), *(vars(base).get(name) for base in owner.__mro__)):
            # What computes a result takes a `run`. Its texts are those of plots and messages.
            if not (isfunction(thing) and "run" in thing.__code__.co_varnames[: thing.__code__.co_argcount]):
                yield from _texts(thing, owner, seen)
