"""The language of formulas: values against Python's own, messages, limits, and fuzzing."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import densitylab as dl
from densitylab.densities.formula import FUNCTIONS, LONGEST, latex, parse

X, Y = 0.3, 0.8
AT = [np.array([X]), np.array([Y]), np.array([0.6])]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2*x - y/4", 1 + 2 * X - Y / 4),
        ("-x^2", -(X**2)),
        ("2^-x", 2**-X),
        ("2^3^2", 512),
        ("1 - x - y", 1 - X - Y),
        ("1/x/y", 1 / X / Y),
        ("2x(1-x)(1+y)", 2 * X * (1 - X) * (1 + Y)),
        ("x^2(1-x)", X**2 * (1 - X)),
        ("2e^x", 2 * math.exp(X)),
        ("2e-1", 0.2),
        ("x² × Y − π", X**2 * Y - math.pi),
        ("x1 ** x₂", X**Y),
        ("np.exp(X) + LN(y)", math.exp(X) + math.log(Y)),
        ("2|x - |y - 1||", 2 * abs(X - abs(Y - 1))),
        ("0.2 < x <= 0.3", 1),
        ("3*(y < x) + (y >= x)", 1),
        ("(x > 0.5) * 2 * sqrt(x - 0.5)", 0),
        ("max(x, y, 0.5) - min(x, 0.1)", Y - 0.1),
        ("normal(x, 0.4, 0.2)", stats.norm(0.4, 0.2).pdf(X)),
        ("curve(x, 1, 2, 3)", 1 + 2 * X),
    ],
)
def test_a_formula_means_what_it_says(text, value):
    assert parse(text)(AT) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("1 x", "“x” after “1” has no sign before it.*%2B"),
        ("(1+x)2", "“2” after “.1.x.” has no sign"),
        ("1/2x", "two ways"),
        ("e^-2x", "two ways"),
        ("1 + sinx", "Did you mean sin.x.?"),
        ("1 + xy", r"Did you mean x\*y"),
        ("1 + expp(x)", "Did you mean exp"),
        ("1 + t", "“t” after “1 .” is not known. A formula may hold"),
        ("1 + 0,5*x", "decimals with a point"),
        ("(1 + 0,5*x)", "decimals with a point"),
        ("exp(1 + x", "“.” after “exp” is never closed"),
        ("1 + x)", "closes no bracket"),
        ("1 + * x", r"“\*” after “1 .” needs a number"),
        ("1 +", "needs something after it"),
        ("f(x) = 1 + x", "only what follows"),
        (r"\frac{1}{2}", "not as LaTeX"),
        ("normal(x)", "like normal.x, 0.5, 0.1."),
        ("sin x", "like sin.x."),
        ("curve(x, 1, y)", "plain numbers"),
        ("1e999", "too large"),
        ("__import__('os').getcwd()", "has no meaning"),
        ("x.real", "has no meaning"),
        ("(" * 17 + "x" + ")" * 17, "nested 16 deep"),
        ("-" * 400 + "x", "nested 16 deep"),
        ("+".join(["sin(x)"] * 41), "40 functions and powers"),
        ("1+" * 250 + "x", "500 characters"),
    ],
)
def test_a_fault_is_pointed_at(text, said):
    with pytest.raises(dl.InputError, match=said):
        parse(text)


def test_the_longest_chain_is_no_trouble():
    text = "1+" * (LONGEST // 2 - 1) + "x"
    assert dl.density(text).pdf([1]) == pytest.approx(250 / 249.5)
    assert latex(parse(text)).count("+") == 249


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        ("(1+x)*(1-(x-y))", r"\left(1 + x\right)\,\left(1 - \left(x - y\right)\right)"),
        ("(-x)^2", r"\left(-x\right)^{2}"),
        ("x*-2*3", r"x\,\left(-2\right) \cdot 3"),
        ("2*(1/2)", r"2 \cdot \frac{1}{2}"),
        ("1e-7^x", r"\left(1 \cdot 10^{-7}\right)^{x}"),
        ("x <= 0.5", r"\mathbf{1}\!\left\{x \le 0.5\right\}"),
    ],
)
def test_typesetting_keeps_the_brackets_that_matter(text, typeset):
    assert latex(parse(text)) == typeset


def combined(inner):
    """Each formula comes with the same in Python, fully bracketed."""

    def joined(left, sign, right):
        return f"({left[0]}){sign}({right[0]})", f"({left[1]}){sign}({right[1]})"

    def called(name, term):
        return f"{name}({term[0]})", f"math.{name}({term[1]})"

    return st.builds(joined, inner, st.sampled_from("+-*"), inner) | st.builds(
        called, st.sampled_from(["sin", "cos", "atan", "tanh", "erf"]), inner
    )


LEAVES = st.sampled_from([("x", repr(X)), ("y", repr(Y)), ("pi", "math.pi"), ("1.5", "1.5")])


@given(st.recursive(LEAVES, combined, max_leaves=8))
@settings(max_examples=150, derandomize=True, deadline=None)
def test_random_formulas_agree_with_python(pair):
    ours, python = pair
    assert parse(ours)(AT) == pytest.approx(eval(python), abs=1e-9)


PIECES = [
    *"xxxxy0129.+-*/^(((()))|,<> ²e",
    *(f"{name}(" for name in FUNCTIONS),
    *("pi", "**", "1e308", "1e-320", "0.5", "<=", "'", "\\", "$", "٣", "\x00", "\ud800"),
]


def check_is_refused_or_a_density(text):
    try:
        truth = dl.density(text)
    except dl.InputError as error:
        assert re.match("The formula|In the formula|A formula", str(error))  # noqa: PT017
        return False
    whole = [(np.zeros(1), np.ones(1))] * truth.d
    assert truth.box_masses(whole).item() == pytest.approx(1)
    assert 0 <= truth.lower_bound <= 1 + 1e-9 <= truth.upper_bound + 2e-9 < math.inf
    assert re.fullmatch(r"[\\\w{}()|,.!<>^+\- ]+", latex(parse(text)), re.ASCII)
    return True


@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@settings(max_examples=400, derandomize=True, deadline=None)
def test_any_text_gives_a_density_or_a_message(text):
    check_is_refused_or_a_density(text)


def test_any_well_formed_formula_gives_a_density_or_a_message():
    rng = np.random.default_rng(0)
    ones = [name for name, function in FUNCTIONS.items() if function.most == 1]

    def formula(depth):
        if not depth or rng.random() < 0.15:
            return rng.choice(["x", "x", "x", "0", "0.5", "3", "1e-9", "1e200"])
        if rng.random() < 0.4:
            return f"{rng.choice(ones)}({formula(depth - 1)})"
        return f"({formula(depth - 1)}){rng.choice(list('++-*/^<'))}({formula(depth - 1)})"

    accepted = [check_is_refused_or_a_density(str(formula(3))) for _ in range(150)]
    assert 30 < sum(accepted) < 130
