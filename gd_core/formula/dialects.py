"""The spellings of LaTeX and of programming languages, as rewrites into one plain spelling.

Every way to define a function becomes `name(variables)=`, `(variables)=` or `name=`.
"""

import re
from collections.abc import Callable

Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]

SPREADSHEET = re.compile(r"\s*=")
MATLAB = re.compile(r"@\s*\(|\.\^")

_END = r"(?![A-Za-z])"
_HEAD = r"(?:^|(?<==))\s*"  # where a definition can begin
_LIST = r"\s*\(([^()]*)\)"
_FONT = r"\\(?:operatorname\*?|math(?:rm|it|bf|cal|scr|sf)|boldsymbol|bm|vec|text(?:rm|it|bf)?)"
_MODULE = (
    "np|numpy|onp|anp|jnp|jax|math|Math|torch|nn|functional|F|tf|scipy|special|sympy|sym|smp|sp|sy|Base|std"
)

_WRAPPING: list[Rewrite] = [
    (r'(?s)""".*?"""', " "),
    (r"(?m)(?:^|(?<=\s))#[ A-Za-z].*|(?:^|(?<=;))[ \t]*%\s.*", ""),
    (r"(?:\\|\.\.\.)[ \t]*\r?\n", " "),
    (r"\\(?:begin|end)\{(?:equation|align(?:ed)?|gather|split|displaymath)\*?\}", " "),
    (rf"\\(?:label|tag)\{{[^{{}}]*\}}|\\(?:nonumber|notag){_END}", " "),
    (r"^\s*'([^']*)'\s*$", r"\1"),  # the Windows prompt passes single quotes on
    (r"""^\s*(?:[$`"]+|\\[(\[](?=[\s\S]*\\[)\]])|>>>?)|(?:[$`"]+|\\[)\]])[\s.,;]*$""", ""),
    # Copying from Wikipedia gives the formula twice: flattened, and then as LaTeX.
    (r"(?s)^(?:[^\\=]*=[^\\]*|\s*)\{\\(?:display|text)style([^=]*=.*)\}[\s.,;]*$", r"\1"),
]

_LATEX: list[Rewrite] = [
    (r"\\\\(?=[A-Za-z]{2})", r"\\"),  # as it stands in a program's string
    (r"\\\[([A-Z])([a-z]+)\]", lambda m: rf"\{m[1].lower()}{m[2]} "),  # Mathematica's \[Theta]
    (rf"_\s*{_FONT}\s*\{{\s*([^\W_]+)\s*\}}", r"_{\1}"),
    (rf"{_FONT}\s*\{{\s*(\\?[^\W_]+)\s*\}}", r" \1"),
    # These bars say which way they face, which nested ones need.
    (rf"\\left\s*(?:\\?\||\\[lL]?[vV]ert{_END})|\\l[vV]ert{_END}", "⟦"),
    (rf"\\right\s*(?:\\?\||\\[rR]?[vV]ert{_END})|\\r[vV]ert{_END}", "⟧"),
    (r"\\\\(?=[\s&]*(?:[-+]|$))|&(?=\s*(?:[-+=]|:=))|(?<==)\s*&|(?<!\\)\\[,;:! ]", " "),
    (r"~(?=[-+=])|(?<=[-+=])~", " "),
    (rf"(?:{_FONT}|\\(?:left|right|[bB]igg?[lr]?|(?:display|text)style|limits|q?quad)){_END}", " "),
    (rf"\\(?:cdot|times|ast){_END}", "*"),
    (rf"\\div{_END}", "/"),
    (rf"\\[vV]ert{_END}|\\\|", "|"),
    (rf"\\[cdt]frac{_END}", r"\\frac"),
    (r"\\var(?=theta|phi|epsilon|rho)", r"\\"),
    (rf"\\ell{_END}", " l"),
    (rf"\\frac{_END}\s*([A-Za-z0-9]|\\[a-z]+)", r"\\frac{\1}"),
    (r"(\\frac\s*\{[^{}]*\})\s*([A-Za-z0-9])", r"\1{\2}"),
    (r"(?<![\\A-Za-z])(?=sqrt\[\d+\][{(])", r"\\"),
    (rf"\\(?:\{{|lbrace{_END}|lbrack{_END})", "("),
    (rf"\\(?:\}}|rbrace{_END}|rbrack{_END})", ")"),
    (rf":=|[≡≜]|\\(?:coloneqq|triangleq|equiv|doteq){_END}", "="),
    (rf"[↦→]|=>|\\(?:mapsto|to){_END}", "->"),
    (r"^\s*[Mm]inimi[sz]e\b:?", ""),
    (r"\\in\s*(?:\\mathbb\s*\{?R\}?|R)\s*(?:\^\s*(?:\{\w\}|\w))?\s*(?=\})", ""),
    (r"^\s*\\?min\s*_\s*\{([^{},]+,[^{}]+)\}", r"(\1)="),
    (r"^\s*\\?min\s*_\s*(?:\{\s*\\?\w+\s*\}|\\[a-z]+|[^\W\d]\b)", ""),
    (r"(?<=[^\W\d_])(\^(?:[0-9]+|\{[^{}]*\}))(_(?:[0-9]+|[A-Za-z]+|\{[^{}]*\}))", r"\2\1"),
]

_DEFINITIONS: list[Rewrite] = [
    (r"(?:[\s.,;]|\bend(?:function)?\b)+$", ""),
    (r"[.,;]\s*(?=\}$)", ""),
    (r"^\s*(?:syms(?: +\w+)+ *[;\n]|(?:const|let|var)\s)", ""),
    (r"^\s*([\w.]+)\s*<-", lambda m: m[1].replace(".", "_") + "="),
    (r"^\s*(\w+)\s*:(?=[^:]*->)", r"\1="),
    (r"(?<=\w)\s*(?::\s*(?:float|int|[\w.]*(?:ndarray|Tensor))|::(?:Float64|Real|Number))\b", ""),
    (rf"^\s*def\s+(\w+){_LIST}\s*(?:->\s*[\w.]+\s*)?:", r"\1(\2)="),
    (rf"{_HEAD}function\b\s*(?:\w+\s*=\s*)?(\w*){_LIST};?", r"\1(\2)="),
    (rf"{_HEAD}lambda\s+([^:=]+):", r"(\1)="),
    (rf"{_HEAD}[@\\]{_LIST}", r"(\1)="),
    (rf"{_HEAD}(?:\(([^()]*)\)|(\\?\w+))\s*->", r"(\1\2)="),
    (rf"{_HEAD}Function\[\s*(?:\{{([^{{}}]*)\}}|(\w+))\s*,", r"(\1\2)=["),
    (
        r"^\s*(\w+)\[\{?([^\[\]{}]*_[^\[\]{}]*)\}?\]\s*=",
        lambda m: f"{m[1]}({re.sub(r'_[?A-Za-z]*', '', m[2])})=",
    ),
    (r"\(\s*(\w+)\s*\)=\s*(\w+\s*,\s*\w+)\s*=\s*\1\s*[;\n]", r"(\2)="),  # the x, y = p of a Python body
    (rf"{_HEAD}(\{{?)\s*return\b", r"\1"),
]

_CODE: list[Rewrite] = [
    (rf"(?<![A-Za-z_.])(?:(?:{_MODULE})(?:\.|::))+(?=[A-Za-z])", " "),
    (r"@\.\s", " "),
    (r"\.(?=[*/^])|(?<=\s)\.(?=[-+])|(?<=\w)\.(?=\()", ""),  # element by element, in MATLAB and Julia
    (r"(?<=[\d.])\*\^(?=-?\d)", "e"),
    (r"(\d\.\d*)[df]0\b", r"\1"),
    (r"\*\*", "^"),
    (r"\bM_PI\b|%pi\b|\b(?:PI|pi)\(\)", " pi "),
    (r"\bM_E\b|%e\b", " e "),
    (r"\bexp2\(", "pow(2,"),
    (r",\s*base\s*=", ","),
    (r"\bSubscript\[\s*(\\?\w+)\s*,\s*(\w+)\s*\]", r"\1_{\2}"),
    (r"(?<=\w)\s*(?:\[\[(\d+)\]\]|[\[(](?::|\.\.\.),\s*(\d+)[\])]|[\[(](\d+),\s*:[\])])", r"[\1\2\3]"),
]

# In the order they are applied.
REWRITES = [*_WRAPPING, *_LATEX, *_DEFINITIONS, *_CODE]
SPREADSHEET_REWRITES: list[Rewrite] = [
    (r"^\s*=", ""),
    (r"(?<![A-Za-z])\$?([A-Z])\$?([0-9]+)", r"\1_{\2}"),
    (";", ", "),
]
