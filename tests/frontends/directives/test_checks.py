import pytest

from pragmacc.diagnostics import Rejected
from pragmacc.frontends.directives import Argument, Clause, Directive, check

X = ("x",)


def given(*labels):
    return tuple(Argument(1, label) for label in labels)


def device(*names):
    return Clause("device_type", words=names)


FAULTS = [
    ("parallel", [Clause("copyinn", variables=X)], "did you mean 'copyin'"),
    ("kernels", [Clause("private", variables=X)], "not a clause of 'kernels'"),
    ("serial", [Clause("num_gangs", arguments=given(""))], "not a clause of 'serial'"),
    ("update", [], "needs one of these clauses: host, device"),
    ("parallel", [Clause("copy")], "needs a variable"),
    ("parallel", [Clause("if")], "needs an argument"),
    ("loop", [Clause("seq", arguments=given(""))], "takes no argument"),
    ("parallel", [Clause("num_gangs", arguments=given("", "", "", ""))], "at most 3"),
    ("parallel", [Clause("async"), Clause("async")], "given twice"),
    ("loop", [Clause("seq"), Clause("vector")], "'vector' cannot go with 'seq'"),
    ("loop", [Clause("auto"), Clause("independent")], "cannot go with 'auto'"),
    ("routine", [Clause("gang"), Clause("worker")], "cannot go with 'gang'"),
    ("atomic", [Clause("read"), Clause("write")], "cannot go with 'read'"),
    ("loop", [Clause("gang", arguments=given("", "num"))], "once"),
    ("loop", [Clause("vector", arguments=given("num"))], "does not take 'num'"),
    ("data", [Clause("copyin", variables=X, words=("zero",))], "does not take 'zero'"),
    ("data", [Clause("default", words=("shared",))], "does not take 'shared'"),
    ("loop", [Clause("reduction", variables=X)], "one of these operators"),
    ("loop", [device("nvida"), Clause("seq")], "does not take 'nvida'"),
    ("loop", [device("*"), Clause("private", variables=X)], "cannot follow a device_type"),
    ("loop", [device("host"), Clause("seq"), device("host"), Clause("gang")], "cannot go with"),
    (
        "loop",
        [Clause("private", variables=X), Clause("reduction", variables=X, words=("+",))],
        "'x' is already in a 'private' clause",
    ),
]


@pytest.mark.parametrize(("name", "clauses", "message"), FAULTS, ids=[each[2] for each in FAULTS])
def test_fault(name, clauses, message):
    with pytest.raises(Rejected, match=message):
        check(Directive(name, None, tuple(clauses)))
