"""Draws the ratios as bars that go left or right from 1, on a logarithmic axis."""

import math
from xml.sax.saxutils import escape

_COLOURS = ("#1f77b4", "#e6801a", "#9a9a9a")
_LABELS, _DOUBLING, _BAR, _TOP = 150, 80, 10, 56


def draw(table):
    """`table` has, for each loop, a ratio for each peer."""
    peers = list(next(iter(table.values())))
    powers = [math.log2(ratio) for ratios in table.values() for ratio in ratios.values()]
    low, high = min(math.floor(min(powers)), -1), max(math.ceil(max(powers)), 3)
    pitch = _BAR * (len(peers) + 1)
    bottom = _TOP + pitch * len(table)

    def x_of(power):
        return _LABELS + (power - low) * _DOUBLING

    def text(x, y, words, anchor="start", size=12):
        place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}"'
        return f"<text {place}>{escape(words)}</text>"

    def bar(x, y, width, colour):
        return (
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{_BAR - 1}" fill="{colour}"/>'
        )

    parts = [text(10, 16, "How many times as fast as the peer. A bar to the left of 1x is a loss.")]
    for number, peer in enumerate(peers):
        x = _LABELS + 110 * number
        parts += [bar(x, 29, _BAR, _COLOURS[number]), text(x + 14, 38, peer)]
    for power in range(low, high + 1):
        colour = "#ddd" if power else "#000"
        parts.append(f'<path d="M{x_of(power)} {_TOP - 6}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x_of(power), bottom + 14, f"{2**power:g}x", "middle"))
    for line, (loop, ratios) in enumerate(table.items()):
        top = _TOP + line * pitch
        parts.append(text(_LABELS - 8, top + pitch / 2, loop, "end"))
        for number, ratio in enumerate(ratios.values()):
            left, right = sorted(map(x_of, (0, math.log2(ratio))))
            y = top + number * _BAR
            parts.append(bar(left, y, right - left, _COLOURS[number]))
            parts.append(text(right + 3, y + 8, f"{ratio:.2f}", size=9))
    size = f'width="{x_of(high) + 40}" height="{bottom + 24}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join([opening, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
