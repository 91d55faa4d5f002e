"""The syntax of the `acc` dialect's directives, and the table of all its ops in each spelling."""

from __future__ import annotations

from functools import cache

from xdsl.dialects import builtin

from pragmacc.dialects import acc
from pragmacc.dialects.acc.types import POINTER
from pragmacc.dialects.syntax import acc_codegen, acc_data
from pragmacc.dialects.syntax.acc_clauses import (
    Bind,
    ByDevice,
    Devices,
    Keyword,
    Plain,
    RoutineGang,
)
from pragmacc.dialects.syntax.acc_codegen import OPERATOR
from pragmacc.dialects.syntax.acc_spelling import ClauseForm, Spelling
from pragmacc.dialects.text.forms import (
    AnyOrder,
    Draft,
    Flag,
    Form,
    Optional,
    Part,
    Types,
    View,
    same,
)
from pragmacc.dialects.text.parts import Body, Short
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

_CONSTRUCTS = {each.removesuffix("_loop"): each for each in acc.Combined}


class _Combined(Keyword):
    """`combined(loop)` on a construct and `combined(parallel)` on its loop.

    `combined(parallel loop)` is read on both.
    """

    keyword = "combined"
    properties = ("combined",)

    def read(self, reader: Reader, draft: Draft) -> None:
        reader.advance()
        reader.need("(")
        construct = draft.op_class if issubclass(draft.op_class, acc.ComputeConstruct) else None
        draft.properties["combined"] = builtin.UnitAttr()
        if not (construct and reader.take("loop")):
            if reader.token.text not in _CONSTRUCTS:
                missed = "; expected 'loop'" if construct else ""
                reader.raise_error(
                    f"expected compute construct name for combined constructs{missed}"
                )
            kind = _CONSTRUCTS[reader.advance().text]
            if construct is None:
                reader.take("loop")
                draft.properties["combined"] = acc.CombinedAttr(kind)
            else:
                reader.need("loop")
                if kind is not construct.COMBINED:
                    reader.raise_error("unexpected combined constructs attribute", draft.start)
        reader.need(")")

    def write(self, writer: Writer, view: View) -> None:
        if (combined := view.property("combined")) is not None:
            kind = combined.data if isinstance(combined, acc.CombinedAttr) else "loop"
            writer.write(f" combined({kind.removesuffix('_loop')})")


class _Control(Part):
    """`control(%i : T) = (%lower : T) to (%upper : T) step (%step : T)`."""

    def read(self, reader: Reader, draft: Draft) -> None:
        if not reader.take("control"):
            return
        draft.arguments = reader.enclosed("()", reader.argument)
        for before, name in (("=", "lowerbound"), ("to", "upperbound"), ("step", "step")):
            reader.need(before)
            start = reader.pos
            if reader.typed_uses(draft, name) != len(draft.arguments):
                reader.raise_error(f"expected {len(draft.arguments)} operands", start)

    def write(self, writer: Writer, view: View) -> None:
        if indices := view.op.regions[0].blocks[0].args:
            lower, upper, step = (
                writer.listed(view.values[name]) for name in ("lowerbound", "upperbound", "step")
            )
            writer.write(f" control({', '.join(map(writer.typed, indices))})")
            writer.write(f" = ({lower}) to ({upper})  step ({step})")


class _PointerType(Types):
    def read(self, reader: Reader, draft: Draft) -> None:
        start = reader.pos
        super().read(reader, draft)
        if not POINTER.holds(draft.types[self.name][0]):
            reader.raise_error("invalid kind of type specified: expected a pointer-like one", start)


def _typed(keyword: str, operands: str) -> str:
    return f" {keyword}(%{operands} : !{operands})"


_DATA, _PRIVATE, _FIRSTPRIVATE, _REDUCTION, _CACHE = (
    _typed(clause.keyword, clause.operands)
    for clause in (acc.DATA, acc.PRIVATE, acc.FIRSTPRIVATE, acc.REDUCTION, acc.CACHE)
)
_IF, _SELF = " if(%if_cond)", " self(%self_cond)"
_DEVICE_NUM, _DEVNUM = _typed("device_num", "device_num"), _typed("wait_devnum", "wait_devnum")
_ASYNC, _WAIT = ByDevice(acc.ASYNC), ByDevice(acc.WAIT)
_PLAIN_ASYNC = Plain("async", "async_operand", "async")
_BODY = Body("region")


def _directive(*parts: Part | str) -> Form:
    return ClauseForm(
        *parts, if_cond=builtin.i1, self_cond=builtin.i1, token=acc.DeclareTokenType()
    )


def _constructs(spelling: Spelling) -> dict[str, Form]:
    ending = spelling.properties(), spelling.dictionary(" attributes ")
    default = spelling.strict(" defaultAttr(", Short("defaultAttr", acc.DefaultAttr), ")")
    if_present = spelling.strict(Flag(" ifPresent", "ifPresent"))
    gangs, workers, lanes = map(ByDevice, (acc.NUM_GANGS, acc.NUM_WORKERS, acc.VECTOR_LENGTH))

    def compute(*clauses: Part | str) -> Form:
        first, last = (_Combined(), _DATA, _ASYNC, _FIRSTPRIVATE), (_WAIT, _SELF, _IF, _REDUCTION)
        after = AnyOrder(spelling.strict(Flag(" selfAttr", "selfAttr")), default)
        return _directive(AnyOrder(*first, *clauses, *last), " ", _BODY, after, *ending)

    dynamic = AnyOrder(_IF, _PLAIN_ASYNC, _DEVNUM, Plain("wait", "wait_operands", "wait"), _DATA)
    return {
        **same("acc", "parallel kernels", compute(gangs, workers, _PRIVATE, lanes)),
        "acc.serial": compute(_PRIVATE),
        "acc.loop": ClauseForm(
            AnyOrder(
                *(_Combined(), *map(ByDevice, (acc.GANG, acc.WORKER, acc.VECTOR))),
                *(_PRIVATE, _FIRSTPRIVATE, ByDevice(acc.TILE), _REDUCTION, _CACHE),
            ),
            _Control(),
            " ",
            Body("region", named=True),
            Optional("(!outputs)"),
            AnyOrder(
                spelling.strict(" inclusiveUpperbound(#inclusiveUpperbound)"),
                spelling.strict(" collapse(#collapse)"),
                spelling.strict(" collapseDeviceType(#collapseDeviceType)"),
                *(spelling.strict(Devices(mode)) for mode in ("seq", "independent", "auto_")),
                spelling.strict(Flag(" unstructured", "unstructured")),
            ),
            *ending,
        ),
        "acc.data": _directive(AnyOrder(_IF, _ASYNC, _DATA, _WAIT), " ", _BODY, default, *ending),
        "acc.host_data": _directive(AnyOrder(_IF, _DATA), " ", _BODY, if_present, *ending),
        "acc.enter_data": _directive(dynamic, *ending),
        "acc.exit_data": _directive(
            dynamic, spelling.strict(Flag(" finalize", "finalize")), *ending
        ),
        "acc.update": _directive(AnyOrder(_IF, _ASYNC, _WAIT, _DATA, if_present), *ending),
        "acc.wait": _directive(
            Optional("(%wait_operands : !wait_operands)"),
            AnyOrder(_PLAIN_ASYNC, _DEVNUM, _IF),
            *ending,
        ),
        **same(
            "acc",
            "init shutdown",
            _directive(
                AnyOrder(_DEVICE_NUM, _IF, spelling.strict(" device_types(#device_types)")), *ending
            ),
        ),
        "acc.set": _directive(
            AnyOrder(
                _typed("default_async", "default_async"),
                *(_DEVICE_NUM, _IF, spelling.strict(" device_type(#device_type)")),
            ),
            *ending,
        ),
    }


def _declarations(spelling: Spelling) -> dict[str, Form]:
    attrs = spelling.dictionary(" attributes ")

    def recipe(*parts: Part | str) -> Form:
        destroy = Optional(" destroy ", Body("destroy_region"))
        return Form(" @sym_name : #type", attrs, *parts, destroy)

    init = " init ", Body("init_region")
    return {
        "acc.private.recipe": recipe(*init),
        "acc.firstprivate.recipe": recipe(*init, " copy ", Body("copy_region")),
        "acc.reduction.recipe": recipe(
            " reduction_operator ", OPERATOR, *init, " combiner ", Body("combiner_region")
        ),
        "acc.declare_enter": _directive(Optional(_DATA), attrs),
        "acc.declare_exit": _directive(AnyOrder(" token(%token)", _DATA), attrs),
        "acc.declare": Form(_DATA, " ", _BODY, attrs),
        **same("acc", "global_ctor global_dtor", Form(" @sym_name ", _BODY, attrs)),
        "acc.routine": ClauseForm(
            " @sym_name func(#func_name)",
            AnyOrder(
                *(Bind(), RoutineGang(), Devices("worker"), Devices("vector"), Devices("seq")),
                *(Flag(" nohost", "nohost"), Flag(" implicit", "implicit")),
            ),
            attrs,
        ),
    }


def _statements(spelling: Spelling) -> dict[str, Form]:
    attrs, if_ = spelling.dictionary(), Optional(_IF)
    x, v = _PointerType("x"), _PointerType("v")
    return {
        "acc.yield": Form(attrs, Optional(" %arguments : !arguments")),
        "acc.terminator": Form(attrs),
        "acc.atomic.read": _directive(if_, " %v = %x : ", v, ", ", x, ", #element_type", attrs),
        "acc.atomic.write": _directive(if_, " %x = %expr : ", x, ", !expr", attrs),
        "acc.atomic.update": _directive(
            if_, " %x : ", x, " ", Body("region", implicit=acc.YieldOp), attrs
        ),
        "acc.atomic.capture": _directive(
            if_, " ", Body("region", implicit=acc.TerminatorOp), attrs
        ),
    }


@cache
def forms(name: str) -> dict[str, Form]:
    spelling = Spelling(name)
    tables = (acc_data.forms, _constructs, _declarations, _statements, acc_codegen.forms)
    forms = {op: form for table in tables for op, form in table(spelling).items()}
    for form in forms.values():
        if isinstance(form, ClauseForm):
            form.llvm22 = name == "llvm22"
    return forms
