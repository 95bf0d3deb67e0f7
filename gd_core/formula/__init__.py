"""Formulas as people type them: source → tokens → tree, which is printed, or built into a graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from gd_core.errors import InputError
from gd_core.formula.ambiguities import check_ambiguities
from gd_core.formula.graph import Term
from gd_core.formula.left_side import read_left_side
from gd_core.formula.names import natural_order, plain_name, stem_of, typst_symbol
from gd_core.formula.parser import Parser
from gd_core.formula.printing import to_text, to_typst
from gd_core.formula.program import build
from gd_core.formula.source import SourceText
from gd_core.formula.tokens import tokenize
from gd_core.formula.tree import Node, variables_in
from gd_core.formula.words import check_words


@dataclass(frozen=True)
class Formula:
    name: str
    variables: tuple[str, ...]
    text: str
    typst: str
    tree: Node
    term: Term


def parse(typed: str, variables: Sequence[str] | None = None) -> Formula:
    """Reads a formula. Its variables are in the order of `variables`, of its left side, or of their names."""
    source = SourceText(typed)
    left = read_left_side(source)
    declared = tuple(map(plain_name, variables)) if variables else left.variables
    tokens = tokenize(source, left.end, declared)
    if len(tokens) == 1:
        raise InputError("The formula is empty. Give one such as x^2.")
    check_words(source, tokens, declared)
    check_ambiguities(source, tokens, declared)
    tree = Parser(source, tokens).parse()
    used = variables_in(tree)
    if not used:
        raise InputError("The formula has no variable. Give one such as x^2.")
    # L(θ) = θ₁² + θ₂² names the vector, not its parts.
    if len(declared) == 1 and all(item != stem_of(item) == declared[0] for item in used):
        declared = ()
    for token in tokens:
        if token.kind != "variable":
            continue
        if declared and token.text not in declared:
            message = f"{token.text} is not one of the variables ({', '.join(declared)}). Put a number there."
            raise source.error(message, token.at)
        if token.text == left.name:
            raise source.error(f"{left.name} is on both sides. Give a formula, not an equation.", token.at)
        if not declared and token.text.isupper() and token.text.lower() in used:
            message = f"The formula has both {token.text} and {token.text.lower()}. Use one, or two letters."
            raise source.error(message, token.at)
    names = tuple(declared or sorted(used, key=natural_order))
    name = typst_symbol(left.name or "f")
    return Formula(name, names, to_text(tree), to_typst(tree), tree, build(tree, names, source))
