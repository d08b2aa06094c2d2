"""Fast parsing and formatting of a BVH file's rows, where reading and writing spend their time."""

import numpy as np
from numpy.typing import NDArray

from ...numeric.arrays import Floats, Ints
from ...numeric.jit import kernel
from .value import LARGEST

_NEWLINE, _SPACE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _NINE, _E, _SMALL_E = b"\n +,-.09Ee"
_SMALL_N, _SMALL_A = b"na"
_LONGEST_WORD = len(f"{-LARGEST:.6f} ")
_TENTHS = 10.0 ** -np.arange(-64, 65)


def parse_lines(text: str) -> tuple[Floats, Ints]:
    """Return every word's value, NaN if it is no number, and how many words each line has."""
    ended = text if text.endswith("\n") else text + "\n"
    letters = np.frombuffer(ended.encode(errors="replace"), np.uint8)
    values = np.empty(len(letters) // 2, np.float32)
    counts = np.empty(len(letters), np.int32)
    words, lines = _parse(letters, values, counts)
    return values[:words].copy(), counts[:lines].copy()


@kernel
def _parse(letters: NDArray[np.uint8], values: Floats, counts: Ints) -> tuple[int, int]:
    # The last letter is a newline, which ends every inner loop. Unsigned indices spare numba its
    # check for negative ones.
    at, one = np.uint64(0), np.uint64(1)
    words = lines = words_before = 0
    while at < np.uint64(len(letters)):
        letter = letters[at]
        if letter <= _SPACE:
            if letter == _NEWLINE:
                counts[lines] = words - words_before
                words_before = words
                lines += 1
            at += one
            continue
        negative = letter == _MINUS
        at += np.uint64(negative | (letter == _PLUS))
        mantissa = digits = decimals = 0
        while _ZERO <= letters[at] <= _NINE:
            mantissa = 10 * mantissa + (int(letters[at]) - _ZERO)
            digits += 1
            at += one
        whole_digits = digits
        if letters[at] == _POINT or letters[at] == _COMMA:
            at += one
            while _ZERO <= letters[at] <= _NINE:
                if mantissa < 10**17:
                    mantissa = 10 * mantissa + (int(letters[at]) - _ZERO)
                    decimals += 1
                digits += 1
                at += one
        if letters[at] > _SPACE:
            if letters[at] == _E or letters[at] == _SMALL_E:
                at += one
                sign = 1 if letters[at] == _MINUS else -1
                at += np.uint64((letters[at] == _MINUS) | (letters[at] == _PLUS))
                if not _ZERO <= letters[at] <= _NINE:
                    digits = 0
                exponent = 0
                while _ZERO <= letters[at] <= _NINE:
                    exponent = min(10 * exponent + (int(letters[at]) - _ZERO), 9999)
                    at += one
                decimals += sign * exponent
            while letters[at] > _SPACE:
                digits = 0
                at += one
        value = mantissa * _TENTHS[max(min(decimals, 64), -64) + 64]
        if digits == 0 or whole_digits > 18 or value >= LARGEST:
            value = np.nan
        values[words] = value * (1 - 2 * negative)
        words += 1
    return words, lines


def format_lines(values: Floats) -> str:
    """Return a line for each row, with six decimals to a value, and "nan" for one that is lost."""
    letters = np.empty(values.size * _LONGEST_WORD, np.uint8)
    length = _format(np.ascontiguousarray(values, np.float32), letters)
    return str(letters[:length].data, "ascii")


@kernel
def _format(values: Floats, letters: NDArray[np.uint8]) -> int:
    at = 0
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value = np.float64(values[row, column])
            if abs(value) < LARGEST:
                letters[at] = _MINUS
                at += int(value < 0)
                millionths, ten = np.uint64(np.rint(abs(value) * 1e6)), np.uint64(10)
                point, tens = at + 1, millionths // np.uint64(10**7)
                while tens:
                    point, tens = point + 1, tens // ten
                letters[point] = _POINT
                for place in range(point + 6, at - 1, -1):
                    if place != point:
                        letters[place] = np.uint64(_ZERO) + millionths % ten
                        millionths //= ten
                at = point + 7
            else:
                letters[at], letters[at + 1], letters[at + 2] = _SMALL_N, _SMALL_A, _SMALL_N
                at += 3
            letters[at] = _SPACE if column + 1 < values.shape[1] else _NEWLINE
            at += 1
    return at
