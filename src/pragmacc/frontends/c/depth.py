"""Refuses C that is nested too deeply, before time is spent on it."""

import re

from pragmacc.frontends.c.source import Source, tokens
from pragmacc.frontends.c.tree import LOOPS, Kind, Node
from pragmacc.limits import MOST_REGIONS, MOST_SYNTAX_LEVELS, too_deep

_LONGEST = 3 * MOST_SYNTAX_LEVELS
"""It holds for functions without directives too, so it is looser than the limit on our trees."""
_PART = re.compile(r"[^;,{}]+")


def require_shallow(source: Source) -> None:
    """A long chain would overflow libclang's stack. It limits brackets itself."""
    text = source.text
    for part in (each for each in _PART.finditer(text) if each.end() - each.start() > _LONGEST):
        if sum(each.text[0] in "+-*/%&|^<>=!~?." for each in tokens(text, *part.span())) > _LONGEST:
            raise too_deep(source.position(part.end() - 1), MOST_SYNTAX_LEVELS)
    chains, before = [0], ""
    for token in tokens(text, 0) if text.count("else") > _LONGEST else ():
        if token.text == "{":
            chains.append(chains[-1])
        elif token.text == "}" and len(chains) > 1:
            chains.pop()
        elif token.text == "if":
            chains[-1] = chains[-1] + 1 if before == "else" else chains[-2] if chains[1:] else 0
        if chains[-1] > _LONGEST:
            raise too_deep(source.position(token.start), MOST_SYNTAX_LEVELS)
        before = token.text


def require_few_regions(code: Node) -> None:
    """Of a construct or a routine."""
    pending = [(code, 0)]
    for node, depth in pending:
        if depth > MOST_REGIONS:
            raise too_deep(node.position, MOST_REGIONS)
        pending += [(x, depth + (x.kind in (Kind.IF, Kind.SWITCH, *LOOPS))) for x in node.children]
