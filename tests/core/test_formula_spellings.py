"""Formulas as people type them, and the ones that are refused."""

import math
from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_core import InputError, objective


# The values and gradients are torch.autograd's.
@pytest.mark.parametrize(
    ("typed", "at", "value", "gradient"),
    [
        ("x^4 - 8x^3", [2], -48, [-64]),
        ("x**4-8*x**3", [2], -48, [-64]),
        ("x⁴ − 8x³", [2], -48, [-64]),
        ("f(x) = x^2", [3], 9, [6]),
        ("y = X^2", [3], 9, [6]),
        ("(x+2)(x+1)(x-2)(x-1)", [3], 40, [78]),
        ("x(x-1)", [3], 6, [5]),
        ("-x^2", [3], -9, [-6]),
        ("2^x^2", [1.5], 4.75682846001, [9.89154670639]),
        ("e^-x + x", [1], 1.36787944117, [0.632120558829]),
        ("1e-3x^2", [2], 0.004, [0.004]),
        ("sin x + 0.1x^2", [1], 0.941470984808, [0.740302305868]),
        ("sin^2(x)", [1], 0.708073418274, [0.909297426826]),
        ("|x - 1|", [-2], 3, [-1]),
        ("x ln(x)", [2], 1.38629436112, [1.69314718056]),
        ("log(1+exp(x))", [1], 1.31326168752, [0.73105857863]),
        ("np.square(x) + np.sin(x)", [1], 1.84147098481, [2.54030230587]),
        (r"\frac{1}{2}\theta^{2}", [3], 4.5, [3]),
        ("（ｘ－１）＾２", [3], 4, [4]),
        ("x^(1/3)", [-8], -2, [0.0833333333333]),
        ("θ₁² + 4θ₂²", [-2, 1], 8, [-4, 8]),
        ("w1^2 + 10 w2^2", [1, 2], 41, [2, 40]),
        ("y^2 + 3xy", [1, 2], 10, [6, 7]),
        ("max(0, 1-x) + x^2/10", [-1], 2.1, [-1.2]),
    ],
)
def test_value_and_gradient(typed, at, value, gradient):
    f = objective(typed)
    assert_allclose([f.value(*at), f.values(*at), *f.gradient(*at)], [value, value, *gradient], rtol=1e-10)


X, Y = 0.7, 1.9
SPELLINGS = {
    X**2 / 2: [
        *("x^2/2", "½x²", "1/2 x^2", "(1/2)x^2", "1/2*x**2", ".5x^2", "5E-1 x^2", "x.^2./2", "x×x÷2"),
        *(
            r"\frac12 x^2",
            r"$\dfrac{x^2}{2}$",
            r"\(\tfrac{1}{2} \cdot x^{2}\)",
            "０．５ｘ²",
            "𝑥²/2",
            "x ^ 2 / 2.",
        ),
        *("lambda x: x**2 / 2", "def loss(w): return w*w/2", "pow(x, 2)/2", "\ufeffx\u200b^2\u00a0/2\r\n"),
        *(r"\mathcal{L}(\theta) = \theta^2/2", "J(w) := w²/2", "loss = x^2/2", "f(weight) = weight^2/2"),
        *("theta^2/2", "x_0^2/2", "x[0]**2/2", "x_t^2/2", "`x^2/2`", "[x]^2/2", "--x^2/+2", "ϑ²/2", "xˆ2/2"),
    ],
    sin(2 * X): ["sin 2x", "sin2x", "Sin[2x]", "SIN(2X)", r"\sin{2x}", r"\sin\left(2x\right)", "2sinxcosx"],
    sin(X) ** 2: ["sin²x", "sin(x)^2", r"\sin^2 x", r"\sin^{2}(x)", "(sin x)²", "math.sin(x)**2"],
    sin(X**2): ["sin x^2", "sin(x²)"],
    sin(X) / X: ["sin x / x", r"\frac{\sin x}{x}"],
    cos(pi * X): ["cos πx", "cos(pi x)", "cos(np.pi*x)", r"\cos(\pi x)", "cos(PI*x)", "cos(πx)"],
    X * exp(-X): ["xe^-x", "x e^{-x}", "x·e⁻ˣ", "x*np.e**-x", r"x\,\mathrm{e}^{-x}", "x exp(-x)", "xexp(-x)"],
    exp(-(X**2)): ["e^-x^2", "e^(-x²)", r"\exp\{-x^2\}"],
    exp(X) * sin(X): ["e^x sin x", "e^xsinx"],
    2 * e - X: ["2e - x", "2*exp(1)-x"],
    sqrt(X + 1): ["√(x+1)", r"\sqrt{x+1}", "(x+1)^0.5", "(x+1)^(1/2)", "Sqrt[x+1]"],
    -(X ** (1 / 3)): ["∛(-x)", r"\sqrt[3]{-x}", "np.cbrt(-x)", "(-x)^(1/3)", r"(-x)^{\frac{1}{3}}"],
    log(X, 2): ["log2(x)", "log_2 x", "log₂(x)", r"\log_{2} x", "math.log(x, 2)", "log_2(x)"],
    log(X, 10): ["log10(x)", r"\log_{10}(x)", "np.log10(x)"],
    1 - X: [
        "|x-1|",
        r"\left|x-1\right|",
        r"\lvert x-1 \rvert",
        "｜ｘ−１｜",
        "||x|-1|",
        "np.abs(x-1)",
        "relu(1-x)",
    ],
    2 * X * (1 - X): ["2|x||x-1|", "2x|1-x|", "2x(1-x)", "x(1-x)*2"],
    1000 / X: ["1_000/x", "1000x⁻¹", "1e3x^-1", r"1 \times 10^3 / x", "10³/x"],
    X * Y**2: ["xy^2", "y^2x", "y²x", "w_1 w_{2}^2", r"\theta_0\theta_1^2", "x[0]*x[1]**2", "w_2 w_10^2"],
    X * Y * (X + Y): ["xy(x+y)", "f(x, y) = x y (x + y)", "L(θ) = θ₁θ₂(θ₁ + θ₂)", "ab(a + b)"],
    Y: ["max(x, y, 0)", "np.maximum(x, y)", r"\max\{x, y\}", "max（x，y）", "f(x, y) = y"],
}


@pytest.mark.parametrize(("typed", "value"), [(t, v) for v, texts in SPELLINGS.items() for t in texts])
def test_spellings(typed, value):
    f = objective(typed)
    assert f.value(*(X, Y)[: f.dimension]) == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1/2x", "ambiguous: write (1/2)x or 1/(2x)"),
        ("1/x(x+1)", "(1/x)(x + 1) or 1/(x(x + 1))"),
        ("x/2y", "(x/2)y or x/(2y)"),
        ("e^2x", "e^(2x) or e^2*x"),
        ("e^-2x", "e^(-2x) or e^-2*x"),
        ("e^xy", "e^(xy) or e^x*y"),
        ("x^1/2", "x^(1/2)"),
        ("e^-x^2/2", "ambiguous"),
        ("sin x/2", "sin(x)/2 or sin(x/2)"),
        ("ln x (x+1)", "ambiguous"),
        ("√2x", "sqrt(2)*x or sqrt(2*x)"),
        ("sin^-1(x)", "asin(x) or 1/sin(x)"),
        ("(x+1)2", "(x + 1)*2 or (x + 1)^2"),
        ("x4 - 8x3", "x^3 or x_3"),
        ("2½x", "ambiguous"),
        ("1 000x", "Two numbers"),
        ("1.2.3x", "Two numbers"),
        ("0,5x^2", "comma: write 0.5"),
        ("1,000x", "1.000 or 1000"),
        ("max(x, 0,5)", "comma"),
        ("sin(0,5x)", "write 0.5"),
        ("x^2 +", "ends after an operator"),
        ("x * * 2", "Expected"),
        ("(x+1", "bracket is not closed"),
        ("|x+1", "bracket is not closed"),
        ("(x+1]", "bracket is not closed"),
        ("x+1)", "never opened"),
        ("sine(x)", "Unknown function sine: did you mean sin?"),
        ("sine x", "Unknown function sine"),
        ("sqr(x)", "did you mean sqrt?"),
        ("lg(x)", "Unknown function lg"),
        ("floor(x)", "Unknown function floor"),
        ("erf(x)", "Unknown function erf"),
        ("f(x)", "Unknown function f"),
        ("σ(2x)", "Unknown function σ"),
        ("log2x", "log2(x) or log(2x)"),
        (r"\ln{x}^2", "ambiguous"),
        (r"\sum x", r"Unknown function \sum"),
        ("sin", "needs an argument"),
        ("max(x)", "arguments"),
        ("f(x) = ax^2", "a is not one of the variables"),
        ("x^2 + X", "both X and x"),
        ("y = y^2", "both sides"),
        ("x^2 = 4", "not an equation"),
        ("42", "no variable"),
        ("x + 9^9^9", "number is too large"),
        ("1e999x", "number is too large"),
        ("1e-999x", "number is too small"),
        ("x/0", "divides by zero"),
        ("x + sqrt(-1)", "no real value"),
        ("x!", "Factorials"),
        ("x if x > 0 else 0", "in pieces"),
        ("x.real", "not a formula"),
        ('__import__("math").pi * x', "not a formula"),
        ("", "empty"),
        (" \n", "empty"),
        ("f(x) =", "empty"),
        ("x+" * 250 + "x", "limit is 500"),
        ("(" * 41 + "x" + ")" * 41, "40 deep"),
        ("x^" * 41 + "x", "40 deep"),
    ],
)
def test_refusals(typed, cause):
    with pytest.raises(InputError) as refusal:
        objective(typed)
    assert cause in str(refusal.value)


def test_limits_are_allowed():
    assert objective("(" * 40 + "x" + ")" * 40).value(2) == 2
    assert objective("sin(" * 40 + "x" + ")" * 40).hessian(0) == 0
    assert objective("x" * 500, variables=["x"]).hessian(1) == 500 * 499
    assert objective("x+" * 249 + "x").gradient(1) == (250,)


@pytest.mark.parametrize(
    ("typed", "caret"),
    [("x^2 + sine(x)", 6), ("x² + x³ + 1/2x", 11), ("（ｘ＋１）／２ｘ", 10), (r"\left(x\right) + ?", 17)],
)
def test_the_caret_is_under_the_fault(typed, caret):
    with pytest.raises(InputError) as refusal:
        objective(typed)
    assert str(refusal.value).splitlines()[1:] == [f"  {typed}", "  " + " " * caret + "^"]


@pytest.mark.parametrize(
    ("typed", "typst"),
    [
        ("x**4-8*x**3", "x^(4) - 8 x^(3)"),
        ("3 + x + 0x", "3 + x + 0 x"),
        ("(x+1)/(x-1)", "frac(x + 1, x - 1)"),
        ("e^-x", "e^(-x)"),
        ("x*2*3", "x dot 2 dot 3"),
        ("x*-2", "x (-2)"),
        ("2.5e-3xy", "2.5 times 10^(-3) x y"),
        ("sin²x", "sin^(2) x"),
        ("np.square(x-1)", "(x - 1)^(2)"),
        ("pow(-x, 2)", "(-x)^(2)"),
        (r"{x+1}^2", "(x + 1)^(2)"),
    ],
)
def test_it_is_typeset_as_typed(typed, typst):
    assert objective(typed).typst == typst


def test_plain_text():
    assert objective("y² + 3·x·y − 2 x y (x+1) + x ln x").text == "y^2 + 3*x*y - 2xy(x + 1) + x ln(x)"


def test_names():
    f = objective("L = theta2² + 4θ₁²")
    assert (f.name, f.variables, f.symbols) == ("L", ("θ₁", "θ₂"), ("theta_1", "theta_2"))
    assert objective("loss(bias) = bias^2").name == '"loss"'
    assert objective("w b", variables=["w", "b"]).variables == ("w", "b")


@pytest.mark.parametrize(
    ("typed", "x"),
    [
        *[("x/x", 0), ("1/x", 0), ("x^-2", 0), ("ln x", 0), ("ln x", -1), ("sqrt(x)^2", -1)],
        *[("exp(ln x)", -1), ("x^0.5", -1), ("0 sqrt(x)", -1), ("sqrt(x)^0", -1), ("1/(1/x)", 0)],
        *[("max(0, ln x)", -1), ("asin x", 2)],
    ],
)
def test_the_domain_is_that_of_the_formula_as_typed(typed, x):
    f = objective(typed)
    assert np.isnan([f.value(x), *f.gradient(x), f.hessian(x)[0, 0], f.values([x])[0]]).all()


def test_overflow_is_infinite_and_never_undefined():
    assert objective("x^4 - 8x^3").value(1e200) == math.inf
    assert objective("-exp(x)").value(1000) == -math.inf
    assert objective("exp(x) - exp(x/2)").value(1e6) == math.inf
    assert objective("exp(x^2)").values([0, 100]).tolist() == [1, math.inf]


def test_logistic_curves_do_not_overflow():
    assert objective("log(1 + e^x)").evaluator()(1e6) == (1e6, 1)
    assert objective("1/(1 + exp(-x))").evaluator()(-1e6) == (0, 0)


def test_corners():
    assert objective("|x|").gradient(0) == (0,)
    assert objective("max(x, 0)").gradient(0) == (0.5,)
    assert objective("|x| + max(x, 0)").hessian(0) == 0


def test_values_broadcast():
    assert objective("x + 2y").values([[1], [2]], [10, 20, 30]).tolist() == [[21, 41, 61], [22, 42, 62]]
    assert objective("f(x, y) = x").values(1, [1, 2]).tolist() == [1, 1]
