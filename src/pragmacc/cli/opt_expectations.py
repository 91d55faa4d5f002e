"""`--verify-diagnostics`: matches diagnostics against the `expected-error` lines of a text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pragmacc.diagnostics import Diagnostic, Position, error

_EXPECTED = re.compile(
    r"expected-(?P<severity>error|warning|remark|note)(?P<regex>-re)? *"
    r"(?:@(?P<place>[+-][0-9]+|above|below|unknown))? *\{\{(?P<text>.*)\}\}\s*$"
)


@dataclass(frozen=True)
class _Expectation:
    written_at: Position
    line: int | None
    """Where the diagnostic must point; None if it must point nowhere."""
    severity: str
    text: str
    pattern: re.Pattern[str]


def _pattern(text: str, is_regex: bool, position: Position) -> re.Pattern[str]:
    """In a `-re` expectation, only what stands in `{{ }}` is a regular expression."""
    pieces = re.split(r"\{\{(.*?\}*)\}\}", text) if is_regex else [text]
    try:
        return re.compile(
            "".join(f"(?:{x})" if i % 2 else re.escape(x) for i, x in enumerate(pieces))
        )
    except re.error as problem:
        raise error(position, f"invalid regular expression: {problem}") from None


def _expectations(text: str, file: str) -> Iterator[_Expectation]:
    found = {
        number: match
        for number, line in enumerate(text.split("\n"), 1)
        if (match := _EXPECTED.search(line))
    }
    for number, match in found.items():
        place, line = match["place"], number
        if place in ("above", "below"):
            while line in found:
                line += 1 if place == "below" else -1
        elif place:
            line = None if place == "unknown" else number + int(place)
        position = Position(file, number, match.start() + 1)
        pattern = _pattern(match["text"], bool(match["regex"]), position)
        yield _Expectation(position, line, match["severity"], match["text"], pattern)


def mismatches(
    text: str, file: str, reported: Iterable[Diagnostic], *, only_expected: bool, remarks: bool
) -> list[Diagnostic]:
    """An error for each expectation that was not met, and for each diagnostic that none expects.

    Remarks and notes need no expectation unless the text expects some of that kind, or for
    remarks, unless `remarks` is set. With `only_expected`, nothing needs one.
    """
    expected = list(_expectations(text, file))
    by_place: dict[tuple[int | None, str], list[_Expectation]] = {}
    for each in expected:
        by_place.setdefault((each.line, each.severity), []).append(each)
    strict = {"error", "warning", *(["remark"] * remarks), *(each.severity for each in expected)}
    met: set[_Expectation] = set()
    problems: list[Diagnostic] = []
    for found in (each for main in reported for each in (main, *main.notes)):
        position = found.position
        # A note without a place of its own is advice on the diagnostic before it.
        is_advice = found.severity == "note" and position is None
        line = position.line if position else None
        candidates = by_place.get((line, found.severity), [])
        in_file = position is None or position.file == file
        matches = [each for each in candidates if in_file and each.pattern.search(found.message)]
        met.update(matches)
        if not matches and not only_expected and not is_advice and found.severity in strict:
            message = f"unexpected {found.severity}: {found.message}"
            problems.append(Diagnostic("error", position, message))
    return problems + [
        Diagnostic(
            "error", each.written_at, f'expected {each.severity} "{each.text}" was not produced'
        )
        for each in expected
        if each not in met
    ]
