"""Runs integer IR op by op in plain Python, to compare a module before and after a pass.

Constructs get the least kind schedule that OpenACC allows: gangs run one after the other from the
last, and the iterations of a parallel loop are shuffled. Private copies start as rubbish. Memrefs
are NumPy arrays, and a pointer is a view of an array of `int64` from its element onwards.
"""

import itertools
import operator
import random

import numpy as np
from xdsl.dialects.builtin import DYNAMIC_INDEX

from pragmacc.dialects import acc

RUBBISH = -77
BINARY = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "minsi": min,
    "maxsi": max,
    "divsi": lambda x, y: abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1),
    "remsi": lambda x, y: abs(x) % abs(y) * (-1 if x < 0 else 1),
}
UNSIGNED = {"divui": operator.floordiv, "remui": operator.mod, "maxui": max, "minui": min}
ORDER = (operator.lt, operator.le, operator.gt, operator.ge)
COMPARISONS = (operator.eq, operator.ne, *ORDER, *ORDER)


def bits(value):
    return getattr(value.type, "bitwidth", 64)


def signed(number, value):
    half = 1 << bits(value) - 1
    return (int(number) + half) % (2 * half) - half


class Pointer:
    def __init__(self, array, index=0):
        self.array, self.index = array, index

    def cell(self):
        assert 0 <= self.index < len(self.array)
        return self.array[self.index : self.index + 1].reshape(())


def evaluate(module, name, *arguments):
    machine = Machine(module)
    return machine.region(machine.symbols[name].body, arguments)


class Machine:
    def __init__(self, module):
        self.symbols = {op.sym_name.data: op for op in module.ops}
        self.values = {}
        self.gang, self.gangs = 0, 1
        self.random = random.Random(0)

    def region(self, region, arguments=()):
        block = region.first_block
        while block is not None:
            self.values.update(zip(block.args, arguments, strict=True))
            for op in block.ops:
                operands = [self.values[each] for each in op.operands]
                if op is not block.last_op:
                    self.values.update(zip(op.results, self.op(op, operands), strict=True))
            if not op.successors:
                return operands
            block, arguments = self.edge(op, operands)
        return []

    def edge(self, op, operands):
        if op.name == "cf.br":
            return op.successor, operands
        taken = 0 if operands[0] else 1
        if op.name == "cf.switch":
            cases = [*op.case_values.get_values()]
            taken = cases.index(operands[0]) + 1 if operands[0] in cases else 0
        start = 1 + sum(len(block.args) for block in op.successors[:taken])
        return op.successors[taken], operands[start : start + len(op.successors[taken].args)]

    def op(self, op, x):
        dialect, name = op.name.split(".", 1)
        if dialect == "arith":
            number = self.arithmetic(op, name, x)
            return [signed(number, op.results[0]) if isinstance(number, int) else number]
        if isinstance(op, acc.ComputeConstruct):
            return self.construct(op)
        if isinstance(op, acc.DataClauseOp):
            return x[: len(op.results)]
        return getattr(self, op.name.replace(".", "_"))(op, *x) or []

    def arithmetic(self, op, name, x):
        unsigned = [
            n % (1 << bits(v)) for n, v in zip(x, op.operands, strict=True) if name != "select"
        ]
        if name == "constant":
            return op.value.value.data
        if name == "cmpi":
            predicate = op.predicate.value.data
            return COMPARISONS[predicate](*(unsigned if predicate > 5 else x))
        if name == "select":
            return x[1] if x[0] else x[2]
        if name in ("index_cast", "extsi", "trunci", "extui"):
            return unsigned[0] if name == "extui" else x[0]
        return UNSIGNED[name](*unsigned) if name in UNSIGNED else BINARY[name](*x)

    def ub_poison(self, op):
        return [None]

    def func_call(self, op, *x):
        return self.region(self.symbols[op.callee.string_value()].body, x)

    def memref_alloca(self, op):
        return [np.full(op.memref.type.get_shape(), RUBBISH, np.int64)]

    def memref_load(self, op, array, *index):
        assert all(each >= 0 for each in index)
        return [int(array[index])]

    def memref_store(self, op, value, array, *index):
        assert all(each >= 0 for each in index)
        array[index] = value

    def memref_copy(self, op, source, target):
        target[...] = source

    def memref_dim(self, op, array, axis):
        return [array.shape[axis]]

    def memref_subview(self, op, array, *dynamic):
        given = iter(dynamic)
        offsets, sizes, strides = (
            [next(given) if each == DYNAMIC_INDEX else each for each in group.get_values()]
            for group in (op.static_offsets, op.static_sizes, op.static_strides)
        )
        parts = zip(offsets, sizes, strides, strict=True)
        view = array[tuple(slice(first, first + n * step, step) for first, n, step in parts)]
        return [view if view.ndim == op.result.type.get_num_dims() else view.squeeze()]

    def memref_extract_strided_metadata(self, op, array):
        return [None, 0, *array.shape, *(each // 8 for each in array.strides)]

    def memref_extract_aligned_pointer_as_index(self, op, array):
        return [array.ctypes.data]

    def llvm_getelementptr(self, op, pointer, index):
        return [Pointer(pointer.array, pointer.index + index)]

    def llvm_ptrtoint(self, op, pointer):
        return [pointer.array.ctypes.data + 8 * pointer.index]

    def llvm_load(self, op, pointer):
        return [int(pointer.cell())]

    def llvm_store(self, op, value, pointer):
        pointer.cell()[()] = value

    def scf_if(self, op, condition):
        return self.region(op.regions[0 if condition else 1])

    def scf_execute_region(self, op):
        return self.region(op.region)

    def scf_index_switch(self, op, flag):
        cases = dict(zip(op.cases.get_values(), op.case_regions, strict=True))
        return self.region(cases.get(flag, op.default_region))

    def scf_for(self, op, lower, upper, step, *values):
        for index in range(lower, upper, step):
            values = self.region(op.body, [index, *values])
        return values

    def scf_while(self, op, *values):
        for _ in range(10_000):
            goes_on, *values = self.region(op.before_region, values)
            if not goes_on:
                return values
            values = self.region(op.after_region, values)
        raise AssertionError("the loop does not end")

    def acc_data(self, op, *_):
        self.region(op.region)

    def acc_wait(self, op, *_):
        pass

    def construct(self, op):
        counts = acc.NUM_GANGS.get(op)
        has_gangs = any(acc.GANG.get(each) for each in op.walk())
        self.gangs = self.values[counts[0]] if counts else 3 if has_gangs else 1
        for gang in reversed(range(self.gangs)):
            self.gang = gang
            self.with_copies(op, [()])
        return []

    def acc_loop(self, op, *_):
        controls = zip(op.lowerbound, op.upperbound, op.step, op.inclusive, strict=True)
        ranges = []
        for *given, inclusive in controls:
            lower, upper, step = (self.values[each] for each in given)
            ranges.append(range(lower, upper + inclusive * (1 if step > 0 else -1), step))
        iterations = list(itertools.product(*ranges))
        if op.mode() is acc.LoopMode.INDEPENDENT:
            iterations = iterations[self.gang :: self.gangs] if acc.GANG.get(op) else iterations
            self.random.shuffle(iterations)
        self.with_copies(op, iterations)

    def with_copies(self, op, iterations):
        """Each iteration has its own copy of each variable, even of a reduction."""
        for iteration in iterations:
            for clause in acc.PRIVATE.entry_ops(op):
                self.values[clause.acc_var] = np.full_like(self.values[clause.var], RUBBISH)
            for clause in acc.FIRSTPRIVATE.entry_ops(op):
                self.values[clause.acc_var] = self.values[clause.var].copy()
            reductions = [
                (clause, self.symbols[clause.recipe.string_value()], self.values[clause.var])
                for clause in acc.REDUCTION.entry_ops(op)
            ]
            for clause, recipe, shared in reductions:
                (self.values[clause.acc_var],) = self.region(recipe.init_region, [shared])
            self.region(op.region, iteration)
            for clause, recipe, shared in reductions:
                self.region(recipe.combiner_region, [shared, self.values[clause.acc_var]])
