"""Fills `explain_page.html` with explanations. All that comes from the user is escaped."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template

from pragmacc.diagnostics import source_lines
from pragmacc.driver.explanation import Explanation, sentences

_LONGEST_GAP = 12
"""Longer runs of source lines that have neither code nor remarks are left out."""

_Numbers = dict[tuple[str, int], int]
"""A number for each file and line that has code or remarks."""


def page(title: str, explanations: Sequence[Explanation]) -> str:
    template = files("pragmacc.cli").joinpath("explain_page.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        title=escape(title),
        choices="".join(f"<option>{escape(each.heading)}</option>" for each in explanations),
        articles="\n".join(line for each in explanations for line in _article(each)),
    )


def _article(explanation: Explanation) -> Iterator[str]:
    listings = explanation.listings
    places = {(p.file, p.line) for listing in listings.values() for _, p in listing if p}
    places |= {each.place() for each in explanation.remarks}
    numbers = {place: number for number, place in enumerate(sorted(places))}
    yield '<article><section class="source" aria-label="Source">'
    yield from _source(explanation, numbers)
    yield '</section><section class="stages" aria-label="Code at each stage"><nav>'
    yield from (f"<button>{stage}</button>" for stage in listings)
    yield "<label><input type=checkbox> hide the rest</label><output></output></nav>"
    for listing in listings.values():
        yield '<div class="listing"><div>'
        for text, position in listing:
            link = f" data-line={numbers[position.file, position.line]}" if position else ""
            yield f"<div{link}>{escape(text, quote=False)}</div>"
        yield "</div></div>"
    yield "</section></article>"


def _source(explanation: Explanation, numbers: _Numbers) -> Iterator[str]:
    remarks: defaultdict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    for each in explanation.remarks:
        remarks[each.place()] |= dict.fromkeys(sentences(each), each.severity)
    for file in dict.fromkeys(file for file, _ in numbers):
        yield f"<h2>{escape(file)}</h2>"
        texts = dict(enumerate(source_lines(file, explanation.sources), 1))
        lines = [line for name, line in numbers if name == file]
        for before, line in pairwise([max(lines[0] - 2, 0), *lines]):
            if line - before > _LONGEST_GAP:
                yield '<div class="gap">⋮</div>'
                before = line - 2
            for each in range(before + 1, line):
                yield f"<div><i>{each}</i><code>{escape(texts.get(each, ''))}</code></div>"
            text = texts.get(line, "")
            yield f"<div data-line={numbers[file, line]}><i>{line}</i><code>{escape(text)}</code>"
            indent = len(text.expandtabs()) - len(text.expandtabs().lstrip())
            for sentence, severity in remarks[file, line].items():
                yield f'<p class="{severity}" style="--indent:{indent}">{escape(sentence)}</p>'
            yield "</div>"
