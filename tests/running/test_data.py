"""Data directives and queues, with shared and with separate memory."""

import numpy as np
import pytest
from kernels import CONSTANTS, function, load, loop, region

import pragmacc

A = "memref<?xindex, strided<[?], offset: ?>>"
ONE, TWO = {"%a": A, "%n": "index"}, {"%a": A, "%b": A, "%n": "index"}


def entry(op, clause="", variable="%a", name="%d", options="", structured=True):
    attributes = [f"dataClause = #acc<data_clause acc_{clause}>"] * bool(clause)
    attributes += ["structured = false"] * (not structured)
    return (
        f"{name} = acc.{op} varPtr({variable} : {A}) {options} -> {A} {{{', '.join(attributes)}}}\n"
    )


def leave(op, options="", structured=True):
    target = f"to varPtr(%a : {A})" * (op != "delete")
    attributes = "{structured = false}" * (not structured)
    return f"acc.{op} accPtr(%d : {A}) {options} {target} {attributes}\n"


def kernel(expression, source="%d", target="%d"):
    """target[i] = expression, of %x = source[i]."""
    body = f"""%x = memref.load {source}[%i] : {A}
      %y = arith.{expression} : index
      memref.store %y, {target}[%i] : {A}"""
    inputs = {source: A, target: A, "%n": "index"}
    over = "block_x, thread_x"
    return region({"block_x": 3, "thread_x": 4}, inputs, loop("%i", "%n", over, body))


def launch(expression, clauses=""):
    return f"acc.kernel_environment dataOperands(%d : {A}) {clauses} {{ {kernel(expression)} }}\n"


def standalone(name, op, clause, directive, ending="", parameters=ONE, options="", attributes=""):
    body = entry(op, clause, structured=False)
    body += f"acc.{directive} {options} dataOperands(%d : {A}) {attributes}\n"
    return function(name, parameters, body + (ending and leave(ending, structured=False)))


QUEUED = {**ONE, "%queue": "i32", "%other": "i32"}
ON_QUEUE = "async(%queue : i32)"
SECTION = "bounds(%part)"
PROGRAM = "".join(
    [
        standalone("enter", "copyin", "", "enter_data"),
        standalone("enter_if", "copyin", "", "enter_data", "", {**ONE, "%if": "i1"}, "if(%if)"),
        standalone("leave", "getdeviceptr", "copyout", "exit_data", "copyout"),
        standalone("finalize", "getdeviceptr", "delete", "exit_data", "delete",
            attributes="attributes {finalize}"),
        standalone("to_device", "update_device", "", "update"),
        standalone("to_host", "getdeviceptr", "update_host", "update", "update_host"),
        function("double", ONE, entry("present") + launch("muli %x, %c2")),
        function("copy", ONE, entry("copyin", "copy") + launch("addi %x, %c1") + leave("copyout")),
        function("unmapped", TWO, kernel("addi %x, %c1", "%a", "%b")),
        function("section", ONE, CONSTANTS
            + "%part = acc.bounds lowerbound(%c0 : index) extent(%n : index)\n"
            + entry("copyin", "copy", options=SECTION) + launch("addi %x, %c1")
            + leave("copyout", SECTION)),
        function("queued", QUEUED, entry("present", options=ON_QUEUE)
            + launch("muli %x, %c2", f"{ON_QUEUE} wait(%other : i32)")),
        function("later", QUEUED, entry("present", options=ON_QUEUE)
            + launch("addi %x, %c1", ON_QUEUE)),
        function("only_waits", {"%queue": "i32"},
            "acc.kernel_environment wait(%queue : i32) { ^bb0: }"),
        function("declared", {**ONE, "%early": "i1"}, entry("copyin", "copy") + f"""
            %token = acc.declare_enter dataOperands(%d : {A})
            acc.serial {{
              {CONSTANTS}
              memref.store %c7, %a[%c0] : {A}
              acc.yield
            }}
            cf.cond_br %early, ^early, ^late
          ^early:
            acc.declare_exit token(%token) dataOperands(%d : {A})
            {leave("copyout")}
            return
          ^late:
            acc.declare_exit token(%token) dataOperands(%d : {A})
            {leave("copyout")}"""),
    ]
)  # fmt: skip


@pytest.fixture
def program(device):
    return load(PROGRAM)


@pytest.fixture
def is_separate(device):
    return device in ("sim", "check", "nvidia")


@pytest.mark.parametrize("n", [0, 1, 37])
def test_data_stays_until_its_last_exit(n, program, is_separate):
    a, start = np.arange(n) + 1, np.arange(n) + 1
    program.enter(a, n)
    program.enter(a, n)
    program.double(a, n)
    program.copy(a, n)
    program.leave(a, n)
    assert (a == (start if is_separate else 2 * start + 1)).all()
    program.leave(a, n)
    assert (a == 2 * start + 1).all()


def test_update_and_finalize(program, is_separate):
    a = np.zeros(9, int)
    program.enter(a, 9)
    program.enter(a, 9)
    a[:] = 3
    program.to_device(a, 9)
    program.double(a, 9)
    program.to_host(a[2:4], 2)
    program.finalize(a, 9)
    assert a.tolist() == ([3, 3, 6, 6, 3, 3, 3, 3, 3] if is_separate else [6] * 9)
    assert pragmacc.is_present(a) != is_separate


def test_a_false_if_maps_nothing(program, is_separate):
    a = np.ones(5, int)
    program.enter_if(a, 5, False)
    if is_separate:
        with pytest.raises(
            pragmacc.DataError, match=r"<string>:\d+:\d+: error: 'a' is not present"
        ):
            program.double(a, 5)
    else:
        program.double(a, 5)
    assert (a == (1 if is_separate else 2)).all()


def test_a_copy_back_touches_only_its_view(program):
    a = np.zeros((7, 3), int)
    program.enter(a[:, 0], 7)
    program.copy(a[::-2, 1], 4)
    a[:, 2] = 5
    program.leave(a[:, 0], 7)
    assert a.T.tolist() == [[0] * 7, [1, 0, 1, 0, 1, 0, 1], [5] * 7]


def test_a_section(program):
    a = np.zeros(4, int)
    for n in (0, 1, 3):
        program.section(a, n)
    assert a.tolist() == [2, 1, 1, 0]
    with pytest.raises(IndexError, match="outside its array"):
        program.section(a, 5)


def test_a_kernel_without_clauses_may_get_one_array_twice(program):
    a, b = np.arange(11), np.zeros(11, int)
    program.unmapped(a, b, 11)
    program.unmapped(b, b, 11)
    assert (b == a + 2).all()


def test_declare_reaches_a_kernel_before_two_exits(program):
    for early in (True, False):
        a = np.zeros(2, int)
        program.declared(a, 2, early)
        assert a.tolist() == [7, 0]


def test_queues_keep_their_order_and_wait_for_each_other(program):
    a = np.zeros(100_001, int)
    program.enter(a, a.size)
    for _ in range(5):
        program.later(a, a.size, 1, 0)
    program.queued(a, a.size, 2, 1)
    program.later(a, a.size, 2, 0)
    program.only_waits(2)
    assert pragmacc.async_test(1) and pragmacc.async_test(2)
    program.leave(a, a.size)
    assert (a == 11).all()


FLAG = {"%flag": "memref<i32>"}
SPINS = function("spin", FLAG, f"""{CONSTANTS}
  acc.kernel_environment async(%c1 : index) {{ {region({}, FLAG, '''
    %seen = memref.alloca() : memref<i32>
    scf.while : () -> () {
      acc.atomic.read %seen = %flag : memref<i32>, memref<i32>, i32
      %value = memref.load %seen[] : memref<i32>
      %goes_on = arith.trunci %value : i32 to i1
      scf.condition(%goes_on)
    } do { scf.yield }''')} }}""")  # fmt: skip


@pytest.mark.parametrize("device", ["host", "multicore"], indirect=True)
def test_a_queue_runs_beside_the_host(device):
    """The kernel cannot end until the host, after the call, tells it to."""
    flag = np.array(1, "int32")
    load(SPINS).spin(flag)
    was_done = pragmacc.async_test(1)
    flag[()] = 0
    pragmacc.wait(1)
    assert not was_done and pragmacc.async_test(1)
