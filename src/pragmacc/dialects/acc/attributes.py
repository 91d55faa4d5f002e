"""The dialect's attributes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, NoneAttr, StringAttr, SymbolRefAttr
from xdsl.ir import (
    Attribute,
    Data,
    OpaqueSyntaxAttribute,
    ParametrizedAttribute,
    SpacedOpaqueSyntaxAttribute,
)
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from pragmacc.dialects.acc.enums import (
    Combined,
    Construct,
    DataClause,
    Default,
    DeviceType,
    GangArgType,
    Modifier,
    ParDim,
    ParLevel,
    RecipeKind,
    ReductionOperator,
)
from pragmacc.dialects.keyword_attr import KeywordAttr, parse_member


@irdl_attr_definition
class DataClauseAttr(KeywordAttr[DataClause], SpacedOpaqueSyntaxAttribute):
    """The clause that a data op came from: `#acc<data_clause acc_copy>`."""

    name = "acc.data_clause"
    MEMBERS = DataClause


@irdl_attr_definition
class DefaultAttr(KeywordAttr[Default], SpacedOpaqueSyntaxAttribute):
    """A `default` clause: `#acc<defaultvalue present>` or `#acc<defaultvalue none>`."""

    name = "acc.defaultvalue"
    MEMBERS = Default


@irdl_attr_definition
class ConstructAttr(KeywordAttr[Construct], SpacedOpaqueSyntaxAttribute):
    """Names a directive: `#acc<construct acc_construct_parallel>`."""

    name = "acc.construct"
    MEMBERS = Construct


@irdl_attr_definition
class DeviceTypeAttr(KeywordAttr[DeviceType]):
    """The device that a clause is for: `#acc.device_type<nvidia>`. `none` is every device."""

    name = "acc.device_type"
    MEMBERS = DeviceType


@irdl_attr_definition
class ReductionOperatorAttr(KeywordAttr[ReductionOperator]):
    """How a reduction combines two values: `#acc.reduction_operator<add>`."""

    name = "acc.reduction_operator"
    MEMBERS = ReductionOperator


@irdl_attr_definition
class GangArgTypeAttr(KeywordAttr[GangArgType]):
    """The role of an operand of a `gang` clause: `#acc.gang_arg_type<Num>`, `Dim` or `Static`."""

    name = "acc.gang_arg_type"
    MEMBERS = GangArgType


@irdl_attr_definition
class CombinedAttr(KeywordAttr[Combined]):
    """The combined construct of a loop: `#acc.combined_constructs<parallel_loop>`."""

    name = "acc.combined_constructs"
    MEMBERS = Combined


@irdl_attr_definition
class ParLevelAttr(KeywordAttr[ParLevel]):
    """A level of parallelism: `#acc.par_level<worker>`."""

    name = "acc.par_level"
    MEMBERS = ParLevel


@irdl_attr_definition
class RecipeKindAttr(KeywordAttr[RecipeKind]):
    """One of the three recipes: `#acc.recipe_kind<private_recipe>`."""

    name = "acc.recipe_kind"
    MEMBERS = RecipeKind


@irdl_attr_definition
class ParDimAttr(KeywordAttr[ParDim]):
    """One dimension of a launch: `#acc.par_dim<thread_x>`."""

    name = "acc.par_dim"
    MEMBERS = ParDim


@irdl_attr_definition
class ParDimsAttr(Data[tuple[ParDim, ...]], OpaqueSyntaxAttribute):
    """The dimensions that share a loop, or that a value varies over: `#acc<par_dims[block_x]>`."""

    name = "acc.par_dims"

    def __init__(self, dims: Iterable[ParDim]) -> None:
        super().__init__(tuple(dims))

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[ParDim, ...]:
        def dim() -> ParDim:
            return parse_member(parser, ParDim, "one of ::mlir::gpu::Processor enum names")

        return tuple(parser.parse_comma_separated_list(parser.Delimiter.SQUARE, dim))

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"[{', '.join(self.data)}]")


_MODIFIERS = {name.lower(): flag for name, flag in Modifier.__members__.items()}


@irdl_attr_definition
class ModifierAttr(Data[Modifier], SpacedOpaqueSyntaxAttribute):
    """The modifiers of a data clause: `#acc<data_clause_modifier always,zero>`."""

    name = "acc.data_clause_modifier"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Modifier:
        flags = Modifier.NONE
        while True:
            start, word = parser.pos, parser.parse_optional_identifier()
            if word not in _MODIFIERS:
                parser.raise_error(f"expected a modifier: {', '.join(_MODIFIERS)}", start)
            flags |= _MODIFIERS[word]
            if not parser.parse_optional_punctuation(","):
                return flags

    def print_parameter(self, printer: Printer) -> None:
        always = Modifier.ALWAYS in self.data
        single = self.data & ~Modifier.ALWAYS if always else self.data
        words = ["always"] * always + [str(flag.name).lower() for flag in single]
        printer.print_string(",".join(words) or "none")


@irdl_attr_definition
class VarNameAttr(Data[str]):
    """The source name of the variable that an op defines: `#acc.var_name<"total">`."""

    name = "acc.var_name"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        with parser.in_angle_brackets():
            return parser.parse_str_literal()

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string_literal(self.data)


@irdl_attr_definition
class DeclareAttr(ParametrizedAttribute):
    """Marks a variable that a `declare` directive names: `#acc.declare<dataClause = acc_create>`.

    `implicit = true` says that the compiler added the directive.
    """

    name = "acc.declare"

    data_clause: DataClauseAttr
    implicit: BoolAttr

    def __init__(self, clause: DataClause, *, implicit: bool = False) -> None:
        super().__init__(DataClauseAttr(clause), BoolAttr.from_bool(implicit))

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        start = parser.pos
        fields: dict[str, Attribute] = {"implicit": BoolAttr.from_bool(False)}

        def field() -> None:
            key = _parse_key(parser, ("dataClause", "implicit"))
            if key == "implicit":
                fields[key] = BoolAttr.from_bool(parser.parse_boolean())
            else:
                fields[key] = DataClauseAttr(parse_member(parser, DataClause))

        parser.parse_comma_separated_list(parser.Delimiter.ANGLE, field)
        if "dataClause" not in fields:
            parser.raise_error("struct is missing required parameter: dataClause", start)
        return fields["dataClause"], fields["implicit"]

    def print_parameters(self, printer: Printer) -> None:
        implicit = ", implicit = true" if self.implicit else ""
        printer.print_string(f"<dataClause =  {self.data_clause.data}{implicit}>")


_ACTIONS = ("preAlloc", "postAlloc", "preDealloc", "postDealloc")


@irdl_attr_definition
class DeclareActionAttr(ParametrizedAttribute):
    """The functions to call around the allocation or release of a declared variable.

    Any of `preAlloc`, `postAlloc`, `preDealloc` and `postDealloc`, as in
    `#acc.declare_action<postAlloc = @map_it>`.
    """

    name = "acc.declare_action"

    pre_alloc: SymbolRefAttr | NoneAttr
    post_alloc: SymbolRefAttr | NoneAttr
    pre_dealloc: SymbolRefAttr | NoneAttr
    post_dealloc: SymbolRefAttr | NoneAttr

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        fields = dict(
            parser.parse_comma_separated_list(
                parser.Delimiter.ANGLE,
                lambda: (_parse_key(parser, _ACTIONS), parser.parse_attribute()),
            )
        )
        return [fields.get(action, NoneAttr()) for action in _ACTIONS]

    def print_parameters(self, printer: Printer) -> None:
        fields = zip(_ACTIONS, self.parameters, strict=True)
        given = [f"{key} = {value}" for key, value in fields if not isinstance(value, NoneAttr)]
        printer.print_string(f"<{', '.join(given)}>")


def _parse_key(parser: AttrParser, keys: Sequence[str]) -> str:
    start, key = parser.pos, parser.parse_identifier()
    if key not in keys:
        parser.raise_error(f"duplicate or unknown struct parameter name: {key}", start)
    parser.parse_punctuation("=")
    return key


@irdl_attr_definition
class RoutineInfoAttr(ParametrizedAttribute):
    """On a function, the `acc.routine` ops that describe it: `#acc.routine_info<[@r]>`."""

    name = "acc.routine_info"

    routines: ArrayAttr[SymbolRefAttr]

    def __init__(self, routines: Iterable[str]) -> None:
        super().__init__(ArrayAttr(SymbolRefAttr(each) for each in routines))


@irdl_attr_definition
class SpecializedRoutineAttr(ParametrizedAttribute):
    """On the device's copy of a function: its `acc.routine`, its level and the original's name.

    Written `#acc.specialized_routine<@r, <vector>, "f">`.
    """

    name = "acc.specialized_routine"

    routine: SymbolRefAttr
    level: ParLevelAttr
    func_name: StringAttr

    def __init__(self, routine: str, level: ParLevel, func_name: str) -> None:
        super().__init__(SymbolRefAttr(routine), ParLevelAttr(level), StringAttr(func_name))

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            routine = parser.parse_attribute()
            parser.parse_punctuation(",")
            level = parser.parse_optional_attribute()
            if level is None:
                level = ParLevelAttr(ParLevelAttr.parse_parameter(parser))
            parser.parse_punctuation(",")
            return routine, level, StringAttr(parser.parse_str_literal())

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string(f"{self.routine}, <{self.level.data}>, ")
            printer.print_attribute(self.func_name)
