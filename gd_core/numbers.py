"""Numbers as a lecturer writes them: few digits, a true minus sign, a × 10ⁿ at the extremes."""

import math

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
    mantissa, _, power = f"{abs(value):.{digits - 1}e}".partition("e")
    exponent = int(power)
    if -4 <= exponent < max(7, digits):
        text = f"{abs(value):,.{max(digits - 1 - exponent, 0)}f}"
        return signed_text(value, _trimmed(text, text.replace(",", ""), value))
    mantissa, _, power = f"{abs(value):.{max(digits - 2, 0)}e}".partition("e")
    mantissa = _trimmed(mantissa, f"{mantissa}e{power}", value)
    scale = power_of_ten(int(power))
    return signed_text(value, scale if mantissa == "1" else f"{mantissa} × {scale}")


def show_fixed(value: float, decimals: int) -> str:
    text = f"{abs(value):,.{decimals}f}"
    return signed_text(value, text) if text.strip("0.,") else text


def signed_text(value: float, text: str) -> str:
    return MINUS + text if value < 0 else text


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)


def digits_to_resolve(size: float, difference: float) -> int:
    """The digits needed for numbers as large as `size` to show a change of `difference`."""
    if not (0 < difference < size < math.inf):
        return DIGITS
    return min(max(DIGITS, math.floor(math.log10(size)) - math.floor(math.log10(difference)) + 2), 12)


def _trimmed(text: str, reading: str, value: float) -> str:
    exact = math.isclose(float(reading), abs(value), rel_tol=1e-13)
    return text.rstrip("0").rstrip(".") if exact and "." in text else text
