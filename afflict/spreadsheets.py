"""CSV that a spreadsheet opens as it is meant."""

from afflict.reading.escaping import harmless

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel does not read a file as UTF-8."""

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def spreadsheet_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    if not text.isprintable():
        text = harmless(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
