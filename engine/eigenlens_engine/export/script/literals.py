"""Values and formulas as Python source. A user's text gets into a script only as a string literal."""

import ast
import math
from collections.abc import Container, Mapping
from functools import reduce
from pprint import pformat

from eigenlens_engine.sources.derived.formula import as_python

_WIDTH = 100
_PAIRWISE = {"hypot": "hypot", "min": "minimum", "max": "maximum"}
_RENAMED = {"ln": "log", "asin": "arcsin", "acos": "arccos", "atan": "arctan", "atan2": "arctan2"}
_COMPARISONS = {
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
}


class Code(str):
    """Source that is written as it is. Any other value is written as its literal."""


def literal(value: object) -> str:
    if isinstance(value, Code):
        return value
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, str):
        return repr(value)
    return pformat(value, width=_WIDTH, compact=True, sort_dicts=False).replace("\n ", "\n    ")


def keywords(values: Mapping[str, object]) -> Code:
    """Further arguments of a call."""
    return Code("".join(f", {name}={literal(value)}" for name, value in values.items()))


def expression(formula: str, columns: Container[str]) -> Code:
    """A formula that Eigenlens has evaluated, over the columns of `table`."""
    text, stand_ins = as_python(formula)
    sources = {short: f"table[{name!r}]" if name in columns else "np.pi" for name, short in stand_ins.items()}
    return Code(ast.unparse(_Numpy(sources).visit(ast.parse(text, mode="eval"))))


class _Numpy(ast.NodeTransformer):
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Name(self._sources[node.id])

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        test = ast.Name(f"np.{_COMPARISONS[type(node.ops[0])]}")
        return _call("compare", test, self.visit(node.left), self.visit(node.comparators[0]))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name, arguments = ast.unparse(node.func), [self.visit(argument) for argument in node.args]
        if name in _PAIRWISE:
            return reduce(lambda left, right: _call(f"np.{_PAIRWISE[name]}", left, right), arguments)
        return _call(name if name == "where" else f"np.{_RENAMED.get(name, name)}", *arguments)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(arguments), [])
