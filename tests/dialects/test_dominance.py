"""Dominance and post-dominance, against their definitions."""

import random

import pytest

from pragmacc.dialects.dominance import Dominance, DominatorTree, PostDominance
from pragmacc.dialects.parser import parse


def reached(edges, without):
    seen, pending = set(), [0]
    while pending:
        if (node := pending.pop()) != without and node not in seen:
            seen.add(node)
            pending += edges[node]
    return seen


@pytest.mark.parametrize("seed", range(5))
def test_a_node_dominates_what_cannot_be_reached_without_it(seed):
    rng = random.Random(seed)
    for _ in range(60):
        nodes = range(rng.randint(1, 12))
        edges = [rng.choices(nodes, k=rng.randint(0, 3)) for _ in nodes]
        tree = DominatorTree(0, edges.__getitem__)
        for a in nodes:
            assert {b for b in nodes if not tree.dominates(a, b)} == reached(edges, a)


DIAMOND = """
func.func @f(%c: i1) {
  "at.start"() : () -> ()
  cf.cond_br %c, ^left, ^right
^left:
  "at.left"() ({ "at.inside"() : () -> () }) : () -> ()
  cf.cond_br %c, ^join, ^forever
^right:
  "at.right"() : () -> ()
  cf.br ^join
^forever:
  "at.forever"() : () -> ()
  cf.br ^forever
^join:
  "at.join"() : () -> ()
  "at.end"() : () -> ()
  return
}
"""


def test_ops_are_compared_across_blocks_and_regions():
    ops = parse(DIAMOND, allow_unregistered=True).walk()
    places = {op.op_name.data[3:]: op for op in ops if op.name == "builtin.unregistered"}

    def holding(relation, place):
        return {name for name, op in places.items() if relation(op, places[place])}

    before, after = Dominance().dominates, PostDominance().post_dominates
    assert holding(before, "inside") == {"start", "left", "inside"}
    assert holding(before, "end") == {"start", "join", "end"}
    assert holding(after, "start") == {"start", "join", "end"}
    assert holding(after, "inside") == {"inside", "left", "join", "end"}
    assert holding(after, "forever") == {"forever"}
