"""Formulas pasted from programs, LaTeX and the web: each is read as meant, or refused with both readings."""

import pickle
from math import cos, e, exp, log, pi, sin, sqrt

import pytest
import typst

from gd_core import InputError, descend, objective

A, B = 0.7, 1.9  # the first coordinate and the second

MATLAB = [
    ("(x(1) + 4)^2 + 3*(x(2) - 5)^2", "x₁ x₂", (A + 4) ** 2 + 3 * (B - 5) ** 2),
    ("g = @(t) t.^2 + 8*t - 2;", "t", A**2 + 8 * A - 2),
    ("fun = @(x)100*(x(2)-x(1)^2)^2;", "x₁ x₂", 100 * (B - A**2) ** 2),
    ("f = @(x2,x1) x1.^2 + x1./x2; % a bowl", "x₂ x₁", B**2 + B / A),
    ("@(h) h(:,1).^2 + h(:,2)", "h₁ h₂", A**2 + B),
    ("x (1) ^ 2 + x (2)", "x₁ x₂", A**2 + B),
    ("function J = cost(theta)\n  J = theta(1)^2 + ...\n theta(2);\nend", "θ₁ θ₂", A**2 + B),
    ("syms x y; f = x^2 + y", "x y", A**2 + B),
]
MATHEMATICA = [
    ("h[u_, v_] := (u - 2)^2 + 3 v^2", "u v", (A - 2) ** 2 + 3 * B**2),
    ("f[x_?NumericQ] = E^(-x) Cos[2 Pi x]", "x", exp(-A) * cos(2 * pi * A)),
    ("f[{y_, x_}] := x^2 + y", "y x", B**2 + A),
    ("Function[{v, u}, u^2 + v]", "v u", B**2 + A),
    ("Log[2, x]", "x", log(A, 2)),
    ("Log[2] x + Sqrt[2]", "x", log(2) * A + sqrt(2)),
    (r"\[Theta]^2 + Subscript[x, 1]", "x₁ θ", B**2 + A),
    ("1.5*^-3 x[[1]]^2 + Max[{x[[2]], 0}]", "x₁ x₂", 0.0015 * A**2 + B),
]
R_AND_JULIA = [
    ("cost <- function(p) { (p[1] + 2)^2 + 5*p[2]^2 }", "p₁ p₂", (A + 2) ** 2 + 5 * B**2),
    ("my.loss <- function(w, b) {\n  return(w^2 + b)\n}", "w b", A**2 + B),
    (r"f <- \(x) pmax(0, 1 - x) + log(x, base = 2)", "x", 1 - A + log(A, 2)),
    ("(y, x) -> x^2 + 2y", "y x", B**2 + 2 * A),
    ("function f(x::Float64)\n  return sin.(x) .+ 0.5f0 * abs2(x)\nend", "x", sin(A) + A**2 / 2),
]
PYTHON_AND_KIN = [
    ("return (t + 3)**2", "t", (A + 3) ** 2),
    ("sym.cos(t) + t**2", "t", cos(A) + A**2),
    ('def f(x: float) -> float:\n    """A bowl."""\n    return x**2  # convex', "x", A**2),
    ("def f(p):\n    w, b = p\n    return w**2 + b", "w b", A**2 + B),
    ("def loss_fn(learning_rate): return learning_rate**2", "learning_rate", A**2),
    ("f = lambda w, b: w**2 + b", "w b", A**2 + B),
    ("params[0]**2 + params[1]", "params₀ params₁", A**2 + B),
    ("x[..., 0]**2 + x[:, 1]", "x₀ x₁", A**2 + B),
    ("x.pow(2) + (1 - y).abs()", "x y", A**2 + B - 1),
    ("torch.nn.functional.relu(x) - F.logsigmoid(x)", "x", A + log(1 + exp(-A))),
    ("scipy.special.logsumexp([x, y, 0])", "x y", log(exp(A) + exp(B) + 1)),
    ("np.exp2(x) + np.max([x, 1])", "x", 2**A + 1),
    ("const f = (x) => Math.pow(x, 2);", "x", A**2),
    ("std::sin(M_PI*x)", "x", sin(pi * A)),
    ("'x^2'", "x", A**2),
]
SPREADSHEETS = [
    ("=A2^2 + 3*$B$2", "A₂ B₂", A**2 + 3 * B),
    ("=-POWER(A1;2) + SIN(PI()*A1) + LOG(A1;2)", "A₁", -(A**2) + sin(pi * A) + log(A, 2)),
]
LATEX = [
    ("3u^2_1 + u^2_2", "u₁ u₂", 3 * A**2 + B**2),
    (r"{\displaystyle g(t)=(t-5)^{2}}", "t", (A - 5) ** 2),
    (r"f ( y , x ) = x 2 + y {\displaystyle f(y,x)=x^{2}+y.}", "y x", B**2 + A),
    ("z = g(u, v) = u^2 + 7v^2", "u v", A**2 + 7 * B**2),
    ("g(t) &= t^2 + 6 t,", "t", A**2 + 6 * A),
    (r"\begin{align} f(x,y) &= x^2 \\ &+ y \label{eq:bowl} \end{align}", "x y", A**2 + B),
    (r"\min_{w,b} w^2 + b", "w b", A**2 + B),
    (r"\min_{x \in \mathbb{R}^2} f(\vec x) = x_1^2 + x_2", "x₁ x₂", A**2 + B),
    (r"f: x \mapsto {x^2 \over 2} + \frac\pi2", "x", A**2 / 2 + pi / 2),
    (r"\left|x-\left|y\right|x\right|", "x y", abs(A - B * A)),
    (r"\sin 2\left|x\right| + \|x\|^2", "x", sin(2 * A) + A**2),
    (r"\log{\left(x \right)}^{2}", "x", log(A) ** 2),
    (r"\exp \left[0.5\left(\cos 2\pi x\right)\right]+e", "x", exp(0.5 * cos(2 * pi * A)) + e),
    (r"$\\frac{1}{2}\\theta^2$.", "θ", A**2 / 2),
]
NAMES = [
    ("(u_new - 7)^2", "u_new", (A - 7) ** 2),
    ("w_old^2 + w_new", "w_new w_old", B**2 + A),
    (r"\ell(\theta_{\text{new}}) = \theta_\mathrm{new}^2", "θ_new", A**2),
    ("f(theta_new) = theta_new^2", "θ_new", A**2),
    ("L(w,b)=(w-1)^2+3b^2", "w b", (A - 1) ** 2 + 3 * B**2),
    ("f(lr, cost) = lr^2 + cost", "lr cost", A**2 + B),
    ("x[0]^2 + 2ax[0]", "a x₀", B**2 + 2 * A * B),
    ("w^2 + wb", "b w", B**2 + A * B),
    ("(uv - 1)^2", "u v", (A * B - 1) ** 2),
    ("h(h + 1)", "h", A * (A + 1)),
    ("sin x * cos x + sin x * e^x + √2*x", "x", sin(A) * (cos(A) + exp(A)) + sqrt(2) * A),
]
READ = [*MATLAB, *MATHEMATICA, *R_AND_JULIA, *PYTHON_AND_KIN, *SPREADSHEETS, *LATEX, *NAMES]


@pytest.mark.parametrize(("typed", "variables", "value"), READ)
def test_it_is_read_as_meant_and_survives_pickling_and_printing(typed, variables, value):
    f = objective(typed)
    for g in (f, pickle.loads(pickle.dumps(f)), objective(f.text, variables=f.variables)):
        assert g.variables == tuple(variables.split())
        assert g.value(*(A, B)[: g.dimension]) == pytest.approx(value, rel=1e-12)


def test_every_heading_typesets():
    formulas = [objective(typed) for typed, _, _ in READ]
    lines = [f"$ {f.name}({', '.join(f.symbols)}) = {f.typst} $" for f in formulas]
    assert typst.compile("\n".join(lines).encode()).startswith(b"%PDF")


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("(u_new - 7)^2", 'f(u_"new") = (u_"new" - 7)^(2)'),
        ("J(theta_old) = theta_old", 'J(theta_"old") = theta_"old"'),
        ("L(w,b) = b + w", "L(w, b) = b + w"),
        ("z = g(v, u) = u", "g(v, u) = u"),
        ("cost <- function(p) { return(p[1] + p[2]) }", '"cost"(p_1, p_2) = p_1 + p_2'),
    ],
)
def test_headings(typed, heading):
    f = objective(typed)
    assert f"{f.name}({', '.join(f.symbols)}) = {f.typst}" == heading


def test_a_start_follows_the_declared_order():
    run = descend("L(w,b)=(w-1)^2+3b^2", start=(5, 0), lr=0.1, steps=1)
    assert run.losses[0] == 16
    assert run.points[1].tolist() == pytest.approx([4.2, 0])


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("cos 2*pi*x", "cos(2*π*x)", "cos(2)*π*x"),
        ("sin^2 x*y", "sin(x*y)^2", "sin(x)^2*y"),
        (r"\cos 2\pi\sqrt{x}", "cos(2π*sqrt(x))", "cos(2π)*sqrt(x)"),
        ("sin2(x)", "sin(x)^2", "sin(2x)"),
        ("cos2 t", "cos(t)^2", "cos(2t)"),
        ("sin 2 x", "sin(x)^2", "sin(2x)"),
        ("log3(x)", "log_3(x)", "log(3x)"),
        ("log 10 x", "log_10(x)", "log(10x)"),
        ("log(2, x)", "log_{2}(x)", "log_{x}(2)"),
        ("x(2)", "x*2", "x_2"),
        ("x(1) + x^2", "x*1", "x_1"),
        ("x^{(1)}", "x^1", "x_1"),
        ("x_ty", "x_{ty}", "x_t*y"),
        ("ex + x", "e*x", "e^x"),
        ("1/(1+e−x)", "e^(-x)", "e - x"),
        ("3e−2x", "3e^(-2x)", "3e-2*x"),
        ("=EXP(-A1^2)", "-(A₁^2)", "(-A₁)^2"),
        ("@(x) 2^x^2", "(2^x)^2", "2^(x^2)"),
    ],
)
def test_both_readings_are_given_and_either_can_be_typed(typed, one, other):
    with pytest.raises(InputError) as refusal:
        objective(typed)
    assert f"ambiguous: write {one} or {other}." in str(refusal.value)
    assert objective(one).text != objective(other).text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("(lr - 3)**2", "l*r or f(lr) ="),
        ("xx**2 + yy**2", "x*x or f(xx) ="),
        ("(age - 3)^2", "a*g*e or f(age) ="),
        ("(cost - 3)^2", "cos(t) or f(cost) ="),
        ("\theta^2", "f(heta) ="),  # a string that is not raw turns \t into a tab
        (r"\frac{d}{dx} x^2", "d*x"),
        ("w_ix_i", "w_i*x"),
        ("x_te^x", "x_t*e"),
        ("x_{t+1}", "A subscript is letters or digits"),
        ("x[-1]**2", "x[0]"),
        ("y(t)^2", "y*t or the formula of y(t)"),
        ("x^T x", "transpose"),
        ("np.sum(x**2)", "Write out each term"),
        ("acot(x)", "Unknown function acot"),
        ("tg(t)", "Unknown function tg"),
        ("gamma(x+1)", "Unknown function gamma"),
        (r"\sigma(2x)", "did you mean sigmoid?"),
        ("exp^(-x) sin(x)", "exp(-x) or"),
        (r"\cos{2\pi}x", "cos(2π*…)"),
        ("1/1+e^-x", "/(1 + …)"),
        ("√1+x²", "sqrt(1 + …)"),
        ("√x²+y²", "sqrt(x^2 + …)"),
        ("1.5 x 10^-3 t", "1.5*10^"),
        (r"x^2 + y^2 \qquad (3)", "numbers the equation"),
        ("x^2\ny^2", "A new line"),
        (r"x^2 \\ y^2", "not a formula"),
        ("x & y", "not a formula"),
        ("x.sin(x)", "not a formula"),
        (r"\min_{x \geq 1} x^2", r"\geq"),
        ("=LOG(A1)", "LOG10(…) or LN(…)"),
        ("=MAX(0,5;A1)", "comma is ambiguous"),
        ("f(x, x) = x", "listed twice"),
        ("f(x, y) = g(y, x) = x", "listed in two ways"),
    ],
)
def test_what_would_be_misread_is_refused(typed, cause):
    with pytest.raises(InputError) as refusal:
        objective(typed)
    assert cause in str(refusal.value).splitlines()[0]
