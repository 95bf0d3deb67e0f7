"""Works out the Typst maths that a lesson shows, given what its symbols stand for."""

import re

import numpy as np

from gd_core.frames.text import PLACEHOLDER, Maths, Precise

RELATION = re.compile(r" (=|approx|<-|<=) ")
_STYLE = r"\b(?:ball|slope|curve|rim|ink|level|run\d|display)(?=\()|\b(?:thin|quad)\b|\"\"|align: #right,"


class Sum:
    """Σ, which takes in every factor to its right."""

    __array_ufunc__ = None

    def __init__(self, factor=1.0, terms=None):
        self.factor, self.terms = factor, terms

    def __rmul__(self, factor):
        return Sum(factor * self.factor, self.terms)

    def __mul__(self, term):
        return Sum(self.factor, term if self.terms is None else self.terms * term)


class Dot:
    """The dot between two numbers, or two vectors: a * Dot() * b."""

    __array_ufunc__ = None

    def __init__(self, left=None):
        self.left = left

    def __rmul__(self, left):
        return Dot(left)

    def __mul__(self, right):
        return np.dot(self.left, right)


def bracket(*parts):
    if len(parts) > 1:
        return np.array(parts)
    (part,) = parts
    return part.factor * part.terms.sum() if isinstance(part, Sum) and part.terms is not None else part


FUNCTIONS = {
    "sqrt": lambda x: np.sqrt(bracket(x)),
    "abs": np.abs,
    "norm": np.linalg.norm,
    "frac": np.divide,
    "tall": np.divide,
    "vec": bracket,
}


def value_of(text, values, meanings):
    """`values` fills the placeholders. `meanings` maps a symbol, as it is written, to its value."""
    known = []

    def name_for(value):
        known.append(value)
        return f" known{len(known) - 1} "

    def filled(match):
        value = values[match[1]]
        if isinstance(value, Maths):
            return name_for(value_of(value.text, dict(value.values), meanings))
        return name_for(value.value if isinstance(value, Precise) else np.array(value))

    symbols = "|".join(re.escape(symbol) for symbol in sorted(meanings, key=len, reverse=True))
    text = re.sub(
        rf"(?<![\w{{]) ?(?<![\w{{])({symbols})(?![\w'])(?!(?::[^{{}}]*)?}})",
        lambda m: name_for(meanings[m[1]]),
        text,
    )
    # A coloured term that starts with "" carries its own sign, and is no factor.
    text = re.sub(_STYLE, "", re.sub(r'\w+\(""', "+ (", PLACEHOLDER.sub(filled, text)))
    words = {"slash": "/", "dot": "*Dot()*", "sum": "Sum()", "sum_i": "Sum()", "^": "**", "(": "bracket("}
    code, previous = "", "("
    for token in re.findall(r"[\w.]+|\S", text):
        after_operand = previous == ")" or (
            previous[0].isalnum() and previous not in ("slash", "dot", *FUNCTIONS)
        )
        starts_operand = token == "(" or (token[0].isalnum() and token not in ("slash", "dot"))
        code += "*" * (after_operand and starts_operand)
        code += token if previous in FUNCTIONS else words.get(token, token)
        previous = token
    names = {f"known{index}": value for index, value in enumerate(known)}
    # A symbol that has been given no meaning is a NameError here.
    return bracket(
        eval(code, {"__builtins__": {}, "bracket": bracket, "Sum": Sum, "Dot": Dot, **FUNCTIONS, **names})
    )


def is_true(text, values, meanings, afterwards):
    """Whether each side equals the next. The left of an arrow is read with the meanings `afterwards`."""
    first, *rest = RELATION.split(re.sub(r"^rim\((.* <= .*)\)$", r"\1", text))
    left = value_of(first, values, meanings | afterwards if rest[0] == "<-" else meanings)
    for relation, side in zip(rest[::2], rest[1::2], strict=True):
        right = value_of(side, values, meanings)
        slack = 1e-3 if relation == "approx" and not np.any(right) else 1e-9
        if not (left <= right if relation == "<=" else np.allclose(left, right, rtol=2e-5, atol=slack)):
            return False
        left = right
    return True
