"""Numbers as a lecturer writes them: few digits, a true minus sign, a × 10ⁿ at the extremes."""

import math
from decimal import ROUND_FLOOR, Context

MINUS = "−"
DIGITS = 4
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RAISED = str.maketrans("0123456789-", SUPERSCRIPTS)


def show(value: float, digits: int = DIGITS) -> str:
    """An exact value drops its trailing zeros; a rounded one keeps them, so 6 and 6.000 differ."""
    if not math.isfinite(value):
        return "—" if math.isnan(value) else signed_text(value, "∞")
    if value == 0:
        return "0"
    if (exponent := _plain_exponent(value, digits)) is not None:
        text = f"{abs(value):,.{max(digits - 1 - exponent, 0)}f}"
        return signed_text(value, _trimmed(text, text.replace(",", ""), value))
    mantissa, _, power = f"{abs(value):.{max(digits - 2, 0)}e}".partition("e")
    mantissa = _trimmed(mantissa, f"{mantissa}e{power}", value)
    scale = power_of_ten(int(power))
    return signed_text(value, scale if mantissa == "1" else f"{mantissa} × {scale}")


def as_shown(value: float, digits: int = DIGITS) -> float:
    """The number that a reader of `show` would take it for."""
    exponent = _plain_exponent(value, digits)
    if exponent is None:
        return float(f"{value:.{max(digits - 2, 0)}e}")
    return round(value, max(digits - 1 - exponent, 0))


def _plain_exponent(value: float, digits: int) -> int | None:
    """The power of ten of the first digit, or None for a number that is written as a × 10ⁿ."""
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return exponent if -4 <= exponent < max(7, digits) else None


def show_fixed(value: float, decimals: int) -> str:
    text = f"{abs(value):,.{decimals}f}"
    return signed_text(value, text) if text.strip("0.,") else text


def rounded_down(limit: float, digits: int = 3) -> float:
    """An upper limit with few digits, such that whatever is below it is also below the true one."""
    return float(Context(digits, rounding=ROUND_FLOOR).create_decimal(f"{limit:.12g}"))


def signed_text(value: float, text: str) -> str:
    return MINUS + text if value < 0 else text


def power_of_ten(exponent: int) -> str:
    return "10" + raised(str(exponent))


def raised(digits: str) -> str:
    return digits.translate(_RAISED)


def digits_to_resolve(size: float, difference: float) -> int:
    """The digits needed for numbers as large as `size` to show a change of `difference`."""
    if not (0 < difference < size < math.inf):
        return DIGITS
    return min(max(DIGITS, math.floor(math.log10(size)) - math.floor(math.log10(difference)) + 2), 12)


def _trimmed(text: str, reading: str, value: float) -> str:
    exact = math.isclose(float(reading), abs(value), rel_tol=1e-13)
    return text.rstrip("0").rstrip(".") if exact and "." in text else text
