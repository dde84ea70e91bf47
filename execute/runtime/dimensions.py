"""Reads from a script's text what a size is made of, through any rounding of it.

A size is in units if it grows with the account, or shrinks with the price. A name stands for the
values that the text gives it before its use, if they agree.
"""

import ast
import functools

from shapes import PRICES

Place = tuple[int, int]

# The powers of the account and of the price. An indicator's power of the price is unknown.
Powers = tuple[int, int | None]
NUMBER, ACCOUNT, PRICE, INDICATOR = (0, 0), (1, 0), (0, 1), (0, None)

ROUNDINGS = {"round", "int", "float", "floor", "ceil", "trunc", "abs", "min", "max", "clip"}


def _end_of(node: ast.stmt) -> Place:
    return node.end_lineno or 0, node.end_col_offset or 0


def _of_any(parts: list[Powers]) -> Powers:
    """What is added or compared has one dimension, so the part that shows most speaks for all."""
    return max(parts, key=lambda part: (bool(part[0]), bool(part[1]), part[1] is None))


def _of_product(left: Powers, right: Powers, sign: int) -> Powers:
    price = None if left[1] is None or right[1] is None else left[1] + sign * right[1]
    return left[0] + sign * right[0], price


class Script:
    def __init__(self, source: str) -> None:
        self._source = source
        self._powers = functools.cache(self._find_powers)
        self.has_units_on = functools.cache(self._has_units_on)

    @functools.cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(ast.parse(self._source)))

    @functools.cached_property
    def _assignments(self) -> list[tuple[Place, Place, str, ast.expr]]:
        """Where each ends, where its block does, the name and the value."""
        found = []
        blocks = (getattr(node, part, None) for node in self._nodes for part in ("body", "orelse"))
        for block in (block for block in blocks if isinstance(block, list)):
            for node in block:
                match node:
                    case ast.Assign([target, *_], value):
                        pass
                    case ast.AugAssign(target, operator, operand):
                        value = ast.BinOp(target, operator, operand)
                    case _:
                        continue
                found.append((_end_of(node), _end_of(block[-1]), ast.unparse(target), value))
        return sorted(found, key=lambda assignment: assignment[0])

    def _has_units_on(self, line: int) -> bool:
        """Whether the order that is placed on that line has its size in units."""
        for node in self._nodes:
            match node:
                case ast.Call(func=ast.Attribute(attr="buy" | "sell"), keywords=keywords) if (
                    node.lineno <= line <= (node.end_lineno or 0)
                ):
                    sizes = [self._powers(k.value) for k in keywords if k.arg == "size"]
                    return any(account == 1 or price == -1 for account, price in sizes)
        return False

    def _values_of(self, name: ast.expr) -> list[ast.expr]:
        """The last that it is surely given, and those in branches after that."""
        text, place = ast.unparse(name), (name.lineno, name.col_offset)
        values: list[ast.expr] = []
        for end, block_end, target, value in self._assignments:
            if end <= place and target == text:
                values = [value] if block_end > place else [*values, value]
        return values

    def _find_powers(self, node: ast.expr) -> Powers:
        match node:
            case ast.Attribute(attr="equity") | ast.Attribute(
                ast.Attribute(attr="position"), "size"
            ):
                return ACCOUNT
            case ast.Attribute(attr=name) if name in (*PRICES, "entry_price"):
                return PRICE
            case ast.Name() | ast.Attribute():
                values = (v for v in self._values_of(node) if not isinstance(v, ast.Constant))
                found = set(map(self._powers, values)) or {NUMBER}
                return found.pop() if len(found) == 1 else INDICATOR
            case ast.Subscript(value):
                return PRICE if self._powers(value) == PRICE else INDICATOR
            case ast.BinOp(left, ast.Mult() | ast.Div() | ast.FloorDiv() as operator, right):
                sign = 1 if isinstance(operator, ast.Mult) else -1
                return _of_product(self._powers(left), self._powers(right), sign)
            case ast.BinOp(left, ast.Add() | ast.Sub(), right) | ast.IfExp(_, left, right):
                return _of_any([self._powers(left), self._powers(right)])
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [_, *_]) if name in ROUNDINGS:
                return _of_any(list(map(self._powers, node.args)))
            case ast.UnaryOp(_, value) | ast.JoinedStr([ast.FormattedValue(value)]):
                return self._powers(value)
        return NUMBER if isinstance(node, ast.Constant) else INDICATOR
