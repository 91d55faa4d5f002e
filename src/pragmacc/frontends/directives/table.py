"""The directives of OpenACC 3.3, the clauses that each takes, and what goes in each clause."""

from dataclasses import dataclass
from enum import Enum, auto

from pragmacc.dialects.acc import DeviceType


class Takes(Enum):
    NOTHING = auto()
    VARIABLES = auto()
    CONDITION = auto()
    INTEGERS = auto()
    WORDS = auto()


@dataclass(frozen=True)
class ClauseRule:
    takes: Takes = Takes.NOTHING
    optional: bool = False
    """Whether it may stand without parentheses."""
    most: int | None = 1
    """The number of its expressions or words."""
    labels: tuple[str, ...] = ()
    """What may stand before an expression and a colon."""
    modifiers: tuple[str, ...] = ()
    """What may stand before its variables and a colon."""
    repeats: bool = False


REDUCTIONS = {
    **{"+": "add", "*": "mul", "max": "max", "min": "min"},
    **{"&": "iand", "|": "ior", "^": "xor", "&&": "land", "||": "lor"},
}
DEVICE_TYPES = {
    "*": DeviceType.STAR,
    **{each.value: each for each in DeviceType if each not in (DeviceType.NONE, DeviceType.STAR)},
}


def _list(*modifiers: str) -> ClauseRule:
    return ClauseRule(Takes.VARIABLES, modifiers=modifiers, repeats=True)


def _each(names: str, rule: ClauseRule) -> dict[str, ClauseRule]:
    return dict.fromkeys(names.split(), rule)


CLAUSES: dict[str, ClauseRule] = {
    **_each("seq independent auto finalize if_present nohost", ClauseRule()),
    **_each("read write update capture", ClauseRule()),
    **_each("present no_create deviceptr attach detach delete use_device", _list()),
    **_each("private firstprivate device_resident link host device", _list()),
    **_each("num_workers vector_length device_num default_async", ClauseRule(Takes.INTEGERS)),
    "copy": _list("always", "alwaysin", "alwaysout"),
    "copyin": _list("readonly", "always", "alwaysin"),
    "copyout": _list("zero", "always", "alwaysout"),
    "create": _list("zero"),
    "cache": _list("readonly"),
    "reduction": _list(*REDUCTIONS),
    "if": ClauseRule(Takes.CONDITION),
    "self": ClauseRule(Takes.CONDITION, optional=True),
    "async": ClauseRule(Takes.INTEGERS, optional=True),
    "wait": ClauseRule(Takes.INTEGERS, True, None, ("devnum", "queues"), repeats=True),
    "num_gangs": ClauseRule(Takes.INTEGERS, most=3),
    "gang": ClauseRule(Takes.INTEGERS, True, 3, ("num", "dim", "static")),
    "worker": ClauseRule(Takes.INTEGERS, True, labels=("num",)),
    "vector": ClauseRule(Takes.INTEGERS, True, labels=("length",)),
    "collapse": ClauseRule(Takes.INTEGERS, labels=("force",)),
    "tile": ClauseRule(Takes.INTEGERS, most=None),
    "default": ClauseRule(Takes.WORDS),
    "bind": ClauseRule(Takes.WORDS),
    "device_type": ClauseRule(Takes.WORDS, most=None, repeats=True),
}

_SYNONYMS = {
    "dtype": "device_type",
    **{f"p{name}": name for name in ("copy", "copyin", "copyout", "create")},
    **{f"present_or_{name}": name for name in ("copy", "copyin", "copyout", "create")},
}


def canonical_name(directive: str, clause: str) -> str:
    """The key of `CLAUSES` for a clause that has several spellings; else the name as it is."""
    return "host" if (directive, clause) == ("update", "self") else _SYNONYMS.get(clause, clause)


@dataclass(frozen=True)
class DirectiveRule:
    clauses: frozenset[str]
    by_device: frozenset[str]
    """Those that may follow a `device_type`. With none, `device_type` is a clause as any other."""
    needs: tuple[str, ...]
    """It must have one of these."""
    has_body: bool


def _rule(
    clauses: str = "", by_device: str = "", needs: str = "", *, has_body: bool = False
) -> DirectiveRule:
    names = f"{clauses} {by_device} {needs} {'device_type' * bool(by_device)}".split()
    return DirectiveRule(
        frozenset(names), frozenset(by_device.split()), tuple(needs.split()), has_body
    )


_DATA = "copy copyin copyout create no_create present deviceptr attach"
_COMPUTE = f"if self default {_DATA}"
_SIZES = "num_gangs num_workers vector_length"
_SCHEDULE = "collapse gang worker vector seq independent auto tile"
_CONSTRUCTS = {
    "parallel": (f"{_COMPUTE} private firstprivate reduction", f"async wait {_SIZES}"),
    "serial": (f"{_COMPUTE} private firstprivate reduction", "async wait"),
    "kernels": (_COMPUTE, f"async wait {_SIZES}"),
}
COMPUTE = tuple(_CONSTRUCTS)

DIRECTIVES: dict[str, DirectiveRule] = {
    **{name: _rule(*clauses, has_body=True) for name, clauses in _CONSTRUCTS.items()},
    **{
        f"{name} loop": _rule(f"{own} private reduction", f"{sizes} {_SCHEDULE}", has_body=True)
        for name, (own, sizes) in _CONSTRUCTS.items()
    },
    "loop": _rule("private reduction", _SCHEDULE, has_body=True),
    "data": _rule("if", "async wait", f"{_DATA} default", has_body=True),
    "host_data": _rule("if if_present", needs="use_device", has_body=True),
    "atomic": _rule("read write update capture if", has_body=True),
    "enter data": _rule("if async wait", needs="copyin create attach"),
    "exit data": _rule("if async wait finalize", needs="copyout delete detach"),
    "update": _rule("if if_present", "async wait", "host device"),
    "wait": _rule("wait async if"),
    "cache": _rule(needs="cache"),
    "declare": _rule(needs="copy copyin copyout create present deviceptr device_resident link"),
    "routine": _rule("nohost", "gang worker vector seq bind"),
    "init": _rule("device_type device_num if"),
    "shutdown": _rule("device_type device_num if"),
    "set": _rule("if", needs="default_async device_num device_type"),
}
