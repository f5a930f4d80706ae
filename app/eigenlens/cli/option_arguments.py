"""The flags of a method's settings, from their annotations."""

import argparse
import math
from functools import partial
from typing import Any

import msgspec
from msgspec.inspect import BoolType, LiteralType, VarTupleType

from eigenlens_engine.core.options import Option, options_of
from eigenlens_engine.recipe import Recipe


def add_option_arguments(parser: argparse.ArgumentParser, path: str) -> None:
    for option in _flagged(path):
        how: dict[str, Any] = {"type": partial(_value, option), "metavar": "COL" if option.column else None}
        meaning = option.help.replace("%", "%%")
        match option.type:
            case BoolType():
                how = {"action": argparse.BooleanOptionalAction if option.default else "store_true"}
            case VarTupleType():
                how, meaning = how | {"action": "extend"}, f"{meaning}; repeatable"
            case LiteralType(values):
                how |= {"choices": values}
        if "action" not in how and option.default not in (None, ""):
            meaning += f" (default: {option.default})"
        flag = f"-{option.key}" if len(option.key) == 1 else f"--{option.key}"
        parser.add_argument(flag, dest=option.field, default=None, help=meaning, **how)


def option_changes(arguments: argparse.Namespace, path: str) -> dict[str, object]:
    given = {f"{path}.{option.field}": getattr(arguments, option.field) for option in _flagged(path)}
    return {
        key: tuple(value) if isinstance(value, list) else value for key, value in given.items() if value is not None
    }


def _flagged(path: str) -> list[Option]:
    return [option for option in options_of(type(Recipe().get(path))) if option.help] if path else []


def _value(option: Option, text: str) -> object:
    try:
        given = [text] if isinstance(option.type, VarTupleType) else text
        value = msgspec.convert(given, option.annotation, strict=False)
    except msgspec.ValidationError as error:
        wanted = str(error).replace("`", "").replace("int", "a whole number").replace("float", "a number")
        raise argparse.ArgumentTypeError(f"“{text}” will not do. {wanted.partition(', got')[0]}") from error
    if isinstance(value, float) and not math.isfinite(value):
        raise argparse.ArgumentTypeError(f"“{text}” is not a number")
    return value
