"""Which code runs on the device, and which functions and globals it names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from types import UnionType

from xdsl.dialects import func, gpu, llvm, memref
from xdsl.dialects.builtin import ModuleOp, SymbolRefAttr
from xdsl.ir import Attribute, Operation, Region

from pragmacc.dialects import acc
from pragmacc.dialects.extra import AddressSpaceAttr
from pragmacc.ir.editing import Symbols, all_ops, find, symbol_name
from pragmacc.ir.types import is_memref

Function = func.FuncOp | llvm.FuncOp
Global = memref.GlobalOp | llvm.GlobalOp
Offload = acc.ComputeConstruct | acc.ComputeRegionOp | gpu.LaunchOp

# The property with which each of these ops names a function or a global.
_REFERENCES = {
    "func.call": "callee",
    "func.constant": "value",
    "llvm.call": "callee",
    "llvm.mlir.addressof": "global_name",
    "memref.get_global": "name",
}


def leaf_name(symbol: SymbolRefAttr) -> str:
    return (symbol.root_reference, *symbol.nested_references)[-1].data


def referent(op: Operation) -> str | None:
    """The function or global that `op` calls or takes the address of."""
    symbol = op.properties.get(_REFERENCES.get(op.name, ""))
    return leaf_name(symbol) if isinstance(symbol, SymbolRefAttr) else None


def redirect(op: Operation, name: str) -> None:
    op.properties[_REFERENCES[op.name]] = SymbolRefAttr(name)


def in_device_memory(type: Attribute) -> bool:
    return is_memref(type) and isinstance(type.memory_space, AddressSpaceAttr)


def is_constant_global(op: Operation) -> bool:
    return isinstance(op, Global) and op.constant is not None


def is_device_global(op: Operation) -> bool:
    return isinstance(op, memref.GlobalOp) and in_device_memory(op.type)


def is_routine(op: Operation) -> bool:
    return acc.RoutineInfoAttr.name in op.attributes or is_specialized(op)


def is_specialized(op: Operation) -> bool:
    return acc.SpecializedRoutineAttr.name in op.attributes


def is_on_device(symbol: Operation) -> bool:
    """Whether device code may name it as things stand."""
    if isinstance(symbol, Function):
        is_intrinsic = symbol.sym_name.data.startswith("llvm.") and not symbol.body.first_block
        return is_intrinsic or is_routine(symbol)
    return is_device_global(symbol) or acc.DeclareAttr.name in symbol.attributes


def outermost(ops: Iterable[Operation], kind: UnionType) -> Iterator[Operation]:
    """The ops of a kind that are in no other such op, nor in a nested module."""
    for op in ops:
        if isinstance(op, kind):
            yield op
        elif op.regions and not isinstance(op, ModuleOp):
            yield from outermost([x for r in op.regions for b in r.blocks for x in b.ops], kind)


class Program(Symbols):
    """The symbols of one module, with the `routine` directives of each function."""

    def __init__(self, module: ModuleOp) -> None:
        super().__init__(module)
        self.module = module
        self._routines: defaultdict[str, dict[acc.RoutineOp, None]] = defaultdict(dict)
        for name, op in self.ops.items():
            if isinstance(op, acc.RoutineOp):
                self._routines[leaf_name(op.func_name)][op] = None
            info = op.attributes.get(acc.RoutineInfoAttr.name)
            for symbol in info.routines if isinstance(info, acc.RoutineInfoAttr) else ():
                if isinstance(routine := self.get(leaf_name(symbol)), acc.RoutineOp):
                    self._routines[name][routine] = None

    @staticmethod
    def each_in(module: ModuleOp) -> "list[Program]":
        """One for the module, and one for each module inside it."""
        return [Program(each) for each in find(module, ModuleOp)]

    def routines(self) -> list[acc.RoutineOp]:
        return [op for op in self.block.ops if isinstance(op, acc.RoutineOp)]

    def routines_of(self, function: Operation) -> list[acc.RoutineOp]:
        return list(self._routines.get(symbol_name(function) or "", ()))

    def target(self, op: Operation) -> Operation | None:
        """What `op` calls or takes the address of."""
        name = referent(op)
        return None if name is None else self.get(name)

    def references(self, root: Operation | Region) -> list[tuple[Operation, Operation]]:
        """Each op under `root` that has a target, with it."""
        return [(op, target) for op in all_ops(root) if (target := self.target(op))]
