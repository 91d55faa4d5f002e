"""Printing and then parsing is the identity, on modules made by the ops' constructors."""

import random
import struct

import pytest
from upstream import run_tool
from xdsl.dialects import arith, builtin, func, scf
from xdsl.ir import Block, Region

from pragmacc.dialects import acc
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import ACC_SYNTAXES, to_text
from pragmacc.dialects.verifier import verify

INDEX = builtin.IndexType()
ARRAY = builtin.MemRefType(builtin.f32, [builtin.DYNAMIC_INDEX, 3])


class Generator(random.Random):
    def module(self, *, codegen=True):
        self.codegen = codegen
        block = Block(arg_types=[ARRAY, builtin.i1, INDEX, builtin.i32, builtin.i64])
        self.array, self.condition, *self.numbers = block.args
        block.add_ops([*self.ops(3), func.ReturnOp()])
        return builtin.ModuleOp([func.FuncOp(self.name(), (block.arg_types, ()), Region(block))])

    def name(self):
        return "".join(self.choices('ab_.$ "\\\né%', k=self.randint(1, 5)))

    def maybe(self, value):
        return self.choice([value, None])

    def number(self):
        return self.choice(self.numbers)

    def some(self):
        return tuple(self.choices(self.numbers, k=self.randint(1, 3)))

    def ops(self, depth):
        kinds = [self.constant, self.movement] + [self.kernel] * self.codegen
        kinds += [self.construct, self.loop, self.branch] * bool(depth)
        return [op for kind in self.choices(kinds, k=self.randint(1, 3)) for op in kind(depth - 1)]

    def body(self, depth, end, arguments=()):
        return Region(Block([*self.ops(depth), end], arg_types=arguments))

    def clauses(self, op, makers):
        for clause, make in makers.items():
            for device in self.sample(list(acc.DeviceType), self.randint(0, 2)):
                clause.set(op, make(), device)
        return op

    def queue(self):
        return acc.Async(self.maybe(self.number()))

    def wait(self):
        return self.choice([acc.Wait(), acc.Wait(self.some(), self.maybe(self.number()))])

    def constant(self, _):
        (double,) = struct.unpack("d", self.randbytes(8))
        (single,) = struct.unpack("f", self.randbytes(4))
        values = [
            builtin.FloatAttr(double, builtin.f64),
            builtin.FloatAttr(single, builtin.f32),
            builtin.FloatAttr(round(self.uniform(-9, 9) * 10 ** self.randint(0, 9)) / 64, 64),
            builtin.IntegerAttr(self.getrandbits(width := self.choice([1, 8, 33, 64])), width),
        ]
        return [arith.ConstantOp(value) for value in self.sample(values, 2)]

    def entry(self):
        bounds = acc.DataBoundsOp(extent=self.number(), stride=self.maybe(self.number()))
        entry = acc.CopyinOp(
            self.array,
            clause=self.maybe(acc.DataClause.COPY),
            name=self.maybe(self.name()),
            bounds=[bounds.result] * self.randint(0, 2),
            structured=self.random() < 0.5,
            modifiers=acc.Modifier(self.getrandbits(5)) & acc.CopyinOp.MODIFIERS,
        )
        return bounds, self.clauses(entry, {acc.ASYNC: self.queue})

    def movement(self, _):
        bounds, entry = self.entry()
        enter = acc.EnterDataOp(
            [entry.acc_var], async_=self.maybe(self.queue()), wait=self.maybe(self.wait())
        )
        return [bounds, entry, enter, acc.WaitOp(self.wait()), acc.CopyoutOp.ending(entry)]

    def construct(self, depth):
        bounds, entry = self.entry()
        kind = self.choice([acc.ParallelOp, acc.KernelsOp, acc.SerialOp])
        op = kind(
            self.body(depth, kind.TERMINATOR()),
            data=[entry.acc_var],
            if_=self.maybe(self.condition),
            self_=self.choice([True, False, self.condition]),
            default=self.maybe(self.choice(list(acc.Default))),
            combined=self.random() < 0.5,
        )
        self.clauses(op, {acc.ASYNC: self.queue, acc.WAIT: self.wait})
        if kind is not acc.SerialOp:
            self.clauses(op, {acc.NUM_GANGS: self.some, acc.VECTOR_LENGTH: self.number})
        return [bounds, entry, op]

    def loop(self, depth):
        bounds = self.some()
        op = acc.LoopOp(
            *(bounds, bounds, bounds),
            self.body(depth, acc.YieldOp(), [each.type for each in bounds]),
            inclusive=self.choice([(), [self.random() < 0.5 for _ in bounds]]),
            mode=acc.LoopMode.AUTO,
            combined=self.maybe(self.choice(list(acc.Combined))),
        )
        makers = {
            acc.GANG: lambda: acc.Gang(*(self.maybe(self.number()) for _ in range(3))),
            acc.WORKER: lambda: acc.Level(self.maybe(self.number())),
            acc.VECTOR: acc.Level,
            acc.TILE: self.some,
            acc.COLLAPSE: lambda: self.randint(1, 3),
            acc.LOOP_MODE: lambda: acc.LoopMode.INDEPENDENT,
        }
        return [self.clauses(op, makers)]

    def branch(self, depth):
        otherwise = self.choice([Region(), self.body(depth, scf.YieldOp())])
        return [scf.IfOp(self.condition, [], self.body(depth, scf.YieldOp()), otherwise)]

    def kernel(self, _):
        dims = self.sample(list(acc.ParDim), self.randint(0, 3))
        widths = [acc.ParWidthOp(dim, self.maybe(self.numbers[0])) for dim in dims]
        kernel = acc.ComputeRegionOp([op.output for op in widths], self.some(), origin=self.name())
        size = kernel.add_input(self.numbers[0])
        storage = acc.PrivatizeOp(ARRAY, [size], self.maybe(dims))
        kernel.body.insert_ops_before(
            [storage, acc.PrivateLocalOp(storage.result)], kernel.body.last_op
        )
        environment = acc.KernelEnvironmentOp(
            Region(Block([*widths, kernel])),
            async_=self.maybe(self.queue()),
            wait=self.maybe(self.wait()),
        )
        return [environment]


@pytest.mark.parametrize("seed", range(12))
def test_print_then_parse_is_the_identity(seed):
    module = Generator(seed).module()
    verify(module)
    for syntax in ACC_SYNTAXES:
        for generic in (False, True):
            again = parse(to_text(module, generic=generic, acc_syntax=syntax))
            assert again.is_structurally_equivalent(module)
            assert to_text(again, generic=True) == to_text(module, generic=True)


@pytest.mark.parametrize("generic", [False, True])
def test_mlir_opt_reads_generated_modules_as_they_were_made(generic):
    modules = [Generator(seed).module(codegen=False) for seed in range(20)]
    texts = [to_text(module, generic=generic, acc_syntax="llvm22") for module in modules]
    output = run_tool("mlir-opt-22", "--split-input-file", stdin="// -----\n".join(texts))
    for module, theirs in zip(modules, output.split("// -----"), strict=True):
        assert to_text(parse(theirs)) == to_text(module)
