"""A formula as it was typed. Brackets and spellings are kept, so that it prints back the same."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    """Digits, or the constant e or π."""

    text: str
    value: float


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Bracket:
    inner: Node


@dataclass(frozen=True)
class Negative:
    inner: Node


@dataclass(frozen=True)
class Binary:
    """One of + - * / ^, or "" for two factors side by side."""

    operator: str
    left: Node
    right: Node
    at: int


@dataclass(frozen=True)
class Call:
    """A function, with the `exponent` of sin²x and the `index` of log₂x or ∛x."""

    name: str
    arguments: tuple[Node, ...]
    at: int
    bracketed: bool = True
    exponent: Node | None = None
    index: Node | None = None


Node = Number | Variable | Bracket | Negative | Binary | Call


def children(node: Node) -> list[Node]:
    match node:
        case Bracket(inner) | Negative(inner):
            return [inner]
        case Binary(_, left, right):
            return [left, right]
        case Call():
            return [part for part in (*node.arguments, node.exponent, node.index) if part]
    return []


def variables_in(node: Node) -> set[str]:
    found, pending = set(), [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Variable):
            found.add(node.name)
        pending += children(node)
    return found


def unbracketed(node: Node) -> Node:
    while isinstance(node, Bracket):
        node = node.inner
    return node
