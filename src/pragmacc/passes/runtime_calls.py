"""The runtime's interface as the compiler sees it. `runtime/c/abi.h` defines it."""

from enum import IntEnum

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import BytesAttr, ModuleOp, StringAttr, f64, i8, i64
from xdsl.ir import Attribute, Operation

from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import Symbols, enclosing
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import POINTER, is_integer
from pragmacc.runtime.flags import Data as Data

DEFAULT_QUEUE, NO_QUEUE = -1, -2


class Fault(IntEnum):
    DEVICE = 1
    ASSERTION = 4
    INDEX = 5
    ZERO_DIVISION = 6
    VALUE = 7
    MEMORY = 8
    UNBOUND = 10
    RUNTIME = 11
    TYPE = 12
    OVERFLOW = 13
    NOT_IMPLEMENTED = 14


_TYPES: dict[str, Attribute] = {"p": POINTER, "i": i64, "f": f64}

# A letter for each argument and, after the arrow, the result: pointer, integer or float.
SIGNATURES = {
    "fault": "pi>",
    "poll": "p>",
    "wait": "piii>",
    "wait_all": "pii>",
    "map": "ppii>p",
    "lookup": "ppi>p",
    "snapshot": "ppi>p",
    "drop_snapshot": "ppi>",
    "unmap": "ppii>",
    "update": "ppii>",
    "attach": "ppi>",
    "attach_section": "pppi>",
    "detach": "ppii>",
    "scratch": "pii>p",
    "drop_scratch": "pi>",
    "fetch": "pppii>",
    "alloc": "pi>p",
    "aligned_alloc": "pii>p",
    "free": "p>",
    "temporary": "pi>p",
    "drop_temporary": "p>",
    "collected": "pi>p",
    "mark": ">i",
    "sweep": "piip>",
    "cores": ">i",
    "launch": "ppi>",
    "barrier": "p>",
    "warp_barrier": "pi>",
    "shuffle": "piii>i",
    "lock": ">",
    "unlock": ">",
    "check_sites": "pi>i",
    "check_access": "iipipp>",
    "check_host": "pipip>",
    "check_storage": "ppii>",
    "check_enter": "pi>",
    "check_next": ">",
    "check_leave": ">",
    "init": "ppi>",
    "shutdown": "ppi>",
    "set_device": "ppi>",
    "set_default_queue": "pi>",
    "print_text": "p>",
    "print_signed": "i>",
    "print_unsigned": "i>",
    "print_float": "f>",
    "print_memref": "iiip>",
}


class Runtime:
    """Builds calls into the runtime, with the declarations and strings that they need."""

    def __init__(self, module: ModuleOp) -> None:
        self.symbols = Symbols(module)
        self._texts: dict[bytes, str] = {}

    def do(self, b: Builder, name: str, *arguments: Operand) -> func.CallOp:
        inputs, outputs = ([_TYPES[c] for c in side] for side in SIGNATURES[name].split(">"))
        symbol = f"pragmacc_{name}"
        if self.symbols.get(symbol) is None:
            declaration = self.symbols.add(func.FuncOp.external(symbol, inputs, outputs))
            if name == "fault":
                Mark.NO_RETURN.put(declaration)
        values = [
            (b.cast(value, type) if is_integer(type) else b(value, type)).ssa
            for value, type in zip(arguments, inputs, strict=True)
        ]
        return b.insert(func.CallOp(symbol, values, outputs))

    def ask(self, b: Builder, name: str, *arguments: Operand) -> Value:
        """A call that has a result."""
        return b(self.do(b, name, *arguments).results[0])

    def text(self, b: Builder, text: str) -> Value:
        """The address of a C string."""
        data = text.encode(errors="surrogateescape") + b"\0"
        if data not in self._texts:
            self._texts[data] = self.symbols.fresh("text")
            self.symbols.add(string_global(self._texts[data], data))
        return b.emit(llvm.AddressOfOp(self._texts[data], POINTER))

    def site(self, b: Builder, subject: str | None = None) -> Value:
        """Where `b` is in the user's source, with a variable's name or a message."""
        return self.text(b, f"{b.position or ''}\0{subject or ''}")


def string_global(name: str, data: bytes) -> llvm.GlobalOp:
    value = StringAttr(data.decode()) if data.isascii() else BytesAttr(data)
    return llvm.GlobalOp(
        llvm.LLVMArrayType(len(data), i8), name, "internal", constant=True, value=value
    )


def queue_of(b: Builder, directive: Operation | None) -> Value:
    """The number that the runtime has for a directive's `async`."""
    clause = None if directive is None else acc.ASYNC.get(directive)
    if clause is None:
        return b(NO_QUEUE, i64)
    return b.cast(DEFAULT_QUEUE if clause.queue is None else clause.queue, i64)


def queue_around(b: Builder, op: Operation) -> Value:
    """The queue of the kernel environment that `op` is in."""
    return queue_of(b, enclosing(op, acc.KernelEnvironmentOp))
