"""What to say of Python that is not compiled, and what to write instead."""

import ast

from pragmacc.diagnostics import Rejected
from pragmacc.frontends.python.code import Code

_OUTSIDE = "do that outside the compiled function"
_ARRAY = "use a tuple, or an array from np.array() or np.empty()"
_MODULE_LEVEL = "define it outside the compiled function"

_SYNTAX: dict[type[ast.AST], tuple[str, str]] = {
    ast.List: ("a list", _ARRAY),
    ast.ListComp: ("a list comprehension", "fill an array from np.empty() in a loop"),
    ast.GeneratorExp: ("a generator with 'if' or several 'for's", "write the loops out"),
    ast.JoinedStr: ("an f-string", _OUTSIDE),
    ast.Starred: ("'*' here", "index the tuple"),
    ast.Delete: ("'del'", "leave it out: an array is freed when it is no longer used"),
    ast.Match: ("'match'", "use if and elif"),
    ast.With: ("this 'with'", "only the blocks of pragmacc can be compiled; " + _OUTSIDE),
    ast.Attribute: ("assigning to an attribute", "return the value, or keep it in an array"),
    **dict.fromkeys((ast.Dict, ast.DictComp), ("a dict", _ARRAY)),
    **dict.fromkeys((ast.Set, ast.SetComp), ("a set", _ARRAY)),
    **dict.fromkeys((ast.Lambda, ast.FunctionDef), ("a function inside another", _MODULE_LEVEL)),
    ast.ClassDef: ("a class", _MODULE_LEVEL),
    **dict.fromkeys((ast.Try, ast.TryStar), ("'try'", "test for the case, or catch it outside")),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), ("'yield'", "fill an array and return it")),
    **dict.fromkeys((ast.Import, ast.ImportFrom), ("'import'", "import at the top of the file")),
    **dict.fromkeys(
        (ast.Global, ast.Nonlocal),
        ("assigning to a variable outside", "return the value, or keep it in an array"),
    ),
}


def unsupported(b: Code, node: ast.AST) -> Rejected:
    what, advice = _SYNTAX.get(type(node), ("this syntax", None))
    return b.error(f"{what} is not supported in compiled code", advice)


def unknown_function(b: Code, name: str, function: object) -> Rejected:
    module = getattr(function, "__module__", None) or ""
    own, advice = getattr(function, "__name__", ""), "call it outside, and pass its result in"
    if function is print:
        advice = "return the values, or set PRAGMACC_DISABLE_JIT=1 to run it as plain Python"
    elif module.startswith("pragmacc.") and own.endswith("loop"):
        return b.error(f"{name}() must stand directly after the 'in' of a 'for'")
    elif module == "pragmacc.python.constructs" or own in ("data", "host_data"):
        return b.error(f"{name}() must stand directly after 'with'")
    elif "random" in module or "random" in name:
        advice = "draw the numbers outside, and pass them in an array"
    return b.error(f"{name}() is not supported in compiled code", advice)
