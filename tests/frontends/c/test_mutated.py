"""Directives with tokens dropped, doubled or exchanged end in IR or a diagnostic."""

import os
import random
import re
from contextlib import suppress

from lifting import lifted

from pragmacc.diagnostics import Rejected

PRELUDE = "struct s { int n; double *v; }; double g[9][4], h(double);\n"
HEAD = "void f(int n, double *a, double **rows, struct s r, double t) { int i, j;\n"
NEST = "for (i = 0; i < n; i++) for (j = 0; j < 4; j++) t += a[i] * g[i][j];"
DIRECTIVES = [
    "parallel loop gang(dim: 1) vector collapse(force: 2) reduction(+: t) copyin(readonly: a[0:n])",
    "kernels loop tile(4, *) independent private(j) async(n) wait(devnum: 0: queues: 1, 2) if(n)",
    "serial firstprivate(t, g[1:2][:]) default(present) self(n > 1) deviceptr(a)",
    "parallel num_gangs(2, n) device_type(nvidia, *) vector_length(32) no_create(r.v[:r.n])",
    "data copy(rows[0:n][0:n]) create(zero: g) attach(r.v) present(a)",
    "host_data use_device(a) if_present",
    "enter data copyin(r, r.v[0:n]) async",
    "exit data delete(g[2]) detach(r.v) finalize",
    "update self(g[:2][1:3]) device(t) wait(1)",
    "wait(1, n) async(2)",
    "set device_type(host) device_num(0) default_async(3)",
    'routine(h) seq bind("k") nohost',
    "declare copyin(a[0:n]) device_resident(t)",
    "atomic capture",
]
TOKENS = [re.findall(r'"\w*"|\w+|\S', each) for each in DIRECTIVES]


def mutated(rng):
    tokens = list(rng.choice(TOKENS))
    for _ in range(rng.randint(1, 2)):
        at, other = rng.randrange(len(tokens)), rng.choice(rng.choice(TOKENS))
        changes = [[], [other], [tokens[at], other], [rng.choice(["-1", "1e9", "0", "'", "{"])]]
        tokens[at : at + 1] = rng.choice(changes)
        tokens = tokens or ["loop"]
    return " ".join(tokens)


def test_mutated_directives():
    rng, compiled = random.Random(0), 0
    for _ in range(int(os.environ.get("PRAGMACC_TEST_MUTATIONS", 150))):
        print(directive := mutated(rng))
        with suppress(Rejected):
            lifted(f"{PRELUDE}{HEAD}#pragma acc {directive}\n{NEST}\n}}")
            compiled += 1
    assert compiled
