"""Sentences, each beside what a teacher would say."""

import pytest

from gd_video.text.words import catalogue
from gd_video.voice.spoken import spoken


def pairs(table):
    return [tuple(line.strip().split("  ::  ")) for line in table.strip().splitlines()]


NUMBERS = """
    0  ::  zero
    −13  ::  minus thirteen
    +3  ::  plus three
    40  ::  forty
    1,234  ::  one thousand two hundred thirty-four
    2,000,015  ::  two million fifteen
    0.00123  ::  zero point zero zero one two three
    6.000  ::  six point zero zero zero
    −1,020.50  ::  minus one thousand twenty point five zero
    .5  ::  zero point five
    1.2 × 10⁻⁷  ::  one point two times ten to the power of minus seven
    −10¹²  ::  minus ten to the power of twelve
    3e-05  ::  three times ten to the power of minus five
    −∞  ::  minus infinity
    The loss is —.  ::  The loss is undefined.
    It falls — slowly.  ::  It falls, slowly.
    within 0.5%  ::  within zero point five percent
    It grows, ×1.69 a step.  ::  It grows, multiplied by one point six nine a step.
    steps 3-5, from -2  ::  steps three to five, from minus two
    1, 2, 300  ::  one, two, three hundred
    ½  ::  one over two
    a 3-step run  ::  a three-step run
    the 1st, 12th, 20th and 23rd  ::  the first, twelfth, twentieth and twenty-third
    Cauchy did it in 1847.  ::  Cauchy did it in eighteen forty-seven.
    in 1905, in 2004 and in 2014  ::  in nineteen oh five, in two thousand four and in twenty fourteen
    in 1847 steps  ::  in one thousand eight hundred forty-seven steps
"""
POINTS_AND_BRACKETS = """
    at (−2, 1.5).  ::  at minus two comma one point five.
    (20, 5)  ::  twenty comma five
    (1847, 100)  ::  one thousand eight hundred forty-seven comma one hundred
    (10⁻⁵, −∞)  ::  ten to the power of minus five comma minus infinity
    one point (b, w) on a map  ::  one point b comma w on a map
    The best line (dashed) has 4.  ::  The best line, dashed, has four.
    It is the best (dashed).  ::  It is the best, dashed.
    3 × (−2)  ::  three times minus two
    (−2)²  ::  the quantity minus two, squared
    2(x − 3)  ::  two times the quantity x minus three
    (x − mean) / std  ::  the quantity x minus mean, over std
    f′(x) = 2x  ::  f prime of x equals two x
    f''(x) >= 0  ::  f double prime of x is at least zero
    sin(x) ≈ x  ::  the sine of x is about x
    |x| ≤ 1  ::  the absolute value of x, is at most one
"""
SYMBOLS = """
    y = 1.2 − 3.4 x  ::  y equals one point two minus three point four x
    x-1 and x - 1  ::  x minus one and x minus one
    a mini-batch on the x-axis  ::  a mini-batch on the x-axis
    w₂ and x_new  ::  w sub two and x sub new
    θ₁₀²  ::  theta sub ten squared
    x^n  ::  x to the power of n
    e^(−x²)  ::  e to the power of minus x squared
    2ⁿ⁺¹ − 1  ::  two to the power of the quantity n plus one, minus one
    5-3=2  ::  five minus three equals two
    the gradient ∇L(θ)  ::  the gradient of L of theta
    ∂L/∂w  ::  partial L over partial w
    √(t + 1)  ::  the square root of the quantity t plus one
    Σ g²  ::  the sum of g squared
    x ← x − η∇f  ::  x becomes x minus the learning rate times the gradient of f
    λ ≠ 0  ::  lambda is not equal to zero
    x* and ŷ  ::  x star and y hat
    divide by ŝ  ::  divide by s hat
    ζ and ξ  ::  zeta and ksigh
    5 €  ::  five euro
    Newton’s “method”  ::  Newton's method
    The slope is a.  ::  The slope is eigh.
    y = a x + b, where a is 2a₁  ::  y equals eigh x plus b, where eigh is two eigh sub one
    A ball takes a step, a 5% one.  ::  A ball takes a step, a five percent one.
    Blue wins, and × ends worse.  ::  Blue wins, and a cross ends worse.
"""
RATES = """
    the learning rate η.  ::  the learning rate.
    The learning rate η is 1.  ::  The learning rate is one.
    The learning rate (η) is 1.  ::  The learning rate is one.
    Double η, or keep this η.  ::  Double the learning rate, or keep this learning rate.
    With so small an η  ::  With so small a learning rate
    these rates η  ::  these learning rates
    η = 2 is too large.  ::  A learning rate of two is too large.
    At η = 1 it bounces.  ::  At a learning rate of one, it bounces.
    Here η = 1.  ::  Here the learning rate equals one.
    If η > 1, it diverges.  ::  If the learning rate is greater than one, it diverges.
    It needs η < 1.  ::  It needs a learning rate below one.
    Any η < 1 will do.  ::  Any learning rate below one will do.
    So 0 < η < 2.  ::  So the learning rate is between zero and two.
    It moves 3η.  ::  It moves three times the learning rate.
    The run η = 1, decaying  ::  The run with a learning rate of one, decaying
    It is Adam, η = 1.  ::  It is Adam with a learning rate of one.
    The first is β = 0.9.  ::  The first is a beta of zero point nine.
    Suppose β = 0.  ::  Suppose beta equals zero.
"""


@pytest.mark.parametrize(
    ("written", "said"),
    [pair for table in (NUMBERS, POINTS_AND_BRACKETS, SYMBOLS, RATES) for pair in pairs(table)],
)
def test_english(written, said):
    assert spoken(written, catalogue()) == said


@pytest.mark.parametrize(
    ("lang", "written", "said"),
    [
        ("zh-TW", "學習率 η = 0.15，斜率是 −1,200。", "學習率等於0點1 5，斜率是負1200。"),
        ("zh-TW", "需要 η < 10⁻⁵。", "需要學習率小於10的負5次方。"),
        ("zh-CN", "球在 (−2, 1)，误差 5%。", "球在负2逗号1，误差百分之5。"),
        ("zh-CN", "函数 \u2066x^4 - 8x^3\u2069。", "函数x的4次方，减8 x的立方。"),
    ],
)
def test_chinese_has_its_own_words_and_keeps_its_digits(lang, written, said):
    assert spoken(written, catalogue(lang)) == said


def test_a_words_file_translates_what_is_said(tmp_path):
    (file := tmp_path / "de.toml").write_text(
        'lang = "de"\n[spoken]\nrate = "Lernrate"\nless = "kleiner als"\npoint = "Komma"\n', "utf-8"
    )
    said = spoken("Die Lernrate η wächst, a bleibt: η < 1,200.25.", catalogue("en", file))
    assert said == "Die Lernrate wächst, a bleibt: Lernrate kleiner als 1200 Komma 2 5."


def test_a_words_file_rewords_english(tmp_path):
    (file := tmp_path / "us.toml").write_text(
        '[spoken]\nnegative = "negative"\nrate = "step size"\n', "utf-8"
    )
    said = spoken("At η = 1, x − 1 is −2.", catalogue("en", file))
    assert said == "At a step size of one, x minus one is negative two."
