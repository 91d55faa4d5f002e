"""The stand-in driver's compiler: PTX on standard input, to the shared library that is named.

NVIDIA's assembler must accept the PTX first. Each instruction then becomes one statement of C, with
the meaning that the PTX manual gives it. It knows the instructions that LLVM and libdevice use.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

GPUS = ("sm_80", "sm_90")

# In these a, b, c and d are the sources, T is the instruction's type, W twice as wide, N its bits.
ON_INTEGERS = {
    "add": "a + b", "sub": "a - b", "neg": "-a", "abs": "a < 0 ? -a : a",
    "mul.lo": "(u64)a * b", "mul.wide": "(W)a * b", "mul.hi": "(W)a * b >> N",
    "mad.lo": "(u64)a * b + c", "mad.wide": "(W)a * b + C", "mad.hi": "((W)a * b >> N) + c",
    "div": "b ? (W)a / b : -1", "rem": "b ? (W)a % b : -1",
    "min": "a < b ? a : b", "max": "a > b ? a : b",
    "and": "a & b", "or": "a | b", "xor": "a ^ b", "not": "a ^ (T)-1",
    "shl": "(u32)B < N ? (u64)a << (u32)B : 0", "shr": "(W)a >> ((u32)B < N ? (u32)B : N)",
    "shf.l.wrap": "((u64)b << 32 | a) << c % 32 >> 32",
    "shf.r.wrap": "((u64)b << 32 | a) >> c % 32",
    "shf.l.clamp": "((u64)b << 32 | a) << (c < 32 ? c : 32) >> 32",
    "shf.r.clamp": "((u64)b << 32 | a) >> (c < 32 ? c : 32)",
    "bfe": "extract(a, (u8)B, (u8)C, (T)-1 < 0)", "bfi": "insert(a, b, (u8)c, (u8)d)",
    "prmt": "permute(a, b, c)", "popc": "__builtin_popcountll(a)",
    "clz": "a ? __builtin_clzll(a) - (64 - N) : N",
    "add.cc": "(carry = (T)(a + b) < a, a + b)", "addc": "a + b + carry",
    "sub.cc": "(carry = a < b, a - b)", "subc": "a - b - carry",
    "addc.cc": "({ W sum = (W)a + b + carry; carry = sum >> N; sum; })",
    "subc.cc": "({ W rest = (W)a - b - carry; carry = rest >> N; rest; })",
    "mad.lo.cc": "({ W sum = (W)(T)((W)a * b) + c; carry = sum >> N; sum; })",
    "madc.lo.cc": "({ W sum = (W)(T)((W)a * b) + c + carry; carry = sum >> N; sum; })",
    "madc.hi.cc": "({ W sum = ((W)a * b >> N) + c + carry; carry = sum >> N; sum; })",
    "madc.hi": "((W)a * b >> N) + c + carry",
    "shfl.sync.idx": "machine_shuffle(d, a, b, LINE)",
    "shfl.sync.down": "machine_shuffle(d, a, LANE + b < 32 ? LANE + b : LANE, LINE)",
}  # fmt: skip
ON_FLOATS = {
    "add": "a + b", "sub": "a - b", "mul": "a * b", "div": "a / b", "neg": "-a", "abs": "fabs(a)",
    "fma": "N == 32 ? fmaf(a, b, c) : fma(a, b, c)", "min": "fmin(a, b)", "max": "fmax(a, b)",
    "sqrt": "sqrt(a)", "rcp": "1 / a", "rsqrt": "1 / sqrt(a)", "ex2": "exp2(a)", "lg2": "log2(a)",
    "sin": "sin(a)", "cos": "cos(a)", "copysign": "copysign(b, a)",
}  # fmt: skip
COMPARISONS = {
    "eq": "a == b", "ne": "a < b || a > b", "lt": "a < b", "le": "a <= b", "gt": "a > b",
    "ge": "a >= b", "equ": "!(a < b || a > b)", "neu": "a != b", "ltu": "!(a >= b)",
    "leu": "!(a > b)", "gtu": "!(a <= b)", "geu": "!(a < b)", "nan": "a != a || b != b",
    "num": "a == a && b == b",
}  # fmt: skip
ATOMICS = {"exch": "b", "cas": "a == b ? c : a"}
ROUNDING = {"rz": "FE_TOWARDZERO", "rm": "FE_DOWNWARD", "rp": "FE_UPWARD"}
TO_WHOLE = {"rni": "nearbyint", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
SPACES = {"global": "GLOBAL", "const": "GLOBAL", "shared": "SHARED", "local": "LOCAL"}
HINTS = {"rn", "ftz", "approx", "full", "sat", "uni", "volatile", "nc", "gpu", "sys", "cta"}
HINTS |= {"relaxed", "acquire", "release", "acq_rel", "noftz", *ROUNDING, *TO_WHOLE}
TYPE = re.compile(r"pred|[usbf](8|16|32|64)")
VARIABLE = re.compile(
    r"(?P<kind>(?:\.\w+ )*?)(?:\.align (?P<align>\d+) )?\.[usbf](?P<bits>\d+) (?:\.ptr .*\d )?"
    r"(?P<name>[\w$]+)(?:\[(?P<count>\d*)\])?(?: = \{?(?P<values>[^}]*)\}?)?"
)


def name(text):
    return "v_" + re.sub(r"[%.]", "_", text)


def bits(operand):
    """C for an operand's bits: those of a register, a number or a variable's address."""
    if special := re.fullmatch(r"%(n?tid|n?ctaid)\.([xyz])", operand):
        return f"machine_registers.{special[1]}[{'xyz'.index(special[2])}]"
    if operand == "%gridid":
        return "machine_registers.gridid"
    if re.match(r"0[fd]", operand):
        return f"0x{operand[2:]}ull"
    if re.match(r"-?\d", operand):
        return operand.removesuffix("U") + "ull"
    return "+".join(
        bits(part) if index else f"(u64){name(part)}"
        for index, part in enumerate(re.sub(r"generic\((.*)\)", r"\1", operand).split("+"))
    )


def read(type, operand):
    return f"FLOAT({type}, {bits(operand)})" if type[0] == "f" else f"({type})({bits(operand)})"


def write(type, register, value):
    return f"{name(register)} = {f'BITS({type}, {value})' if type[0] == 'f' else f'({value})'};"


def width(type):
    return 1 if type == "pred" else int(type[1:])


def formula(template, type, sources):
    words = {"T": type, "N": str(width(type)), "W": f"{type[0].replace('b', 'u')}{2 * width(type)}"}
    for letter, source in zip("abcd", sources, strict=False):
        words |= {letter: f"({read(type, source)})", letter.upper(): bits(source)}
    return re.sub(r"\b[a-dA-DTNW]\b", lambda match: words[match[0]], template)


def parts(operand):
    return [each.strip() for each in operand.strip("{}()").split(",") if each.strip()]


def memory(words, type, address, count, spaces="GENERIC"):
    is_short = "shared" in words and re.match(r"\[%r\d", address)
    address = f"{'FROM_SHORT' * bool(is_short)}({bits(address.strip('[]'))})"
    if "param" not in words:
        spaces = next((SPACES[word] for word in words if word in SPACES), spaces)
        address = f"machine_access({spaces}, {address}, {width(type) // 8 * count}, LINE)"
    return f"{type} *place = ({type} *)({address});"


def transfer(words, type, address, registers):
    type = type.replace("f", "b")
    steps = [
        write(type, each, f"place[{n}]") if words[0] == "ld" else f"place[{n}] = {bits(each)};"
        for n, each in enumerate(registers)
        if each != "_"
    ]
    return memory(words, type, address, len(registers)) + " ".join(steps)


def atomic(words, type, operands):
    result, address, *sources = operands
    template = ATOMICS.get(words[-1]) or (ON_FLOATS if type[0] == "f" else ON_INTEGERS)[words[-1]]
    return (
        f"{memory(words, type, address, 1, 'GLOBAL | SHARED')} u64 {write(type, 'old', '*place')}"
        f"*place = {formula(template, type, ['old', *sources])}; {name(result)} = {name('old')};"
    )


def move(type, target, source):
    if target[0] == "{":
        step = width(type) // len(parts(target))
        halves = [(n * step, each) for n, each in enumerate(parts(target)) if each != "_"]
        return " ".join(write("b64", each, f"{bits(source)} >> {n}") for n, each in halves)
    step = width(type) // len(parts(source))
    element = type if step == width(type) else f"b{step}"
    pieces = [read(element.replace("f", "b"), each) for each in parts(source)]
    return write("b64", target, " | ".join(f"(u64){p} << {n * step}" for n, p in enumerate(pieces)))


def convert(modifiers, to, source_type, source):
    value = read(source_type, source)
    for word in TO_WHOLE.keys() & modifiers:
        value = f"{TO_WHOLE[word]}({value})"
    if to[0] != "f" and source_type[0] == "f":
        most = f"(s128)low_bits(~0ull, {width(to) - (to[0] == 's')})"
        value = f"clamped({value}, {f'~{most}' if to[0] == 's' else 0}, {most})"
    return f"({to}){value}"


def call(operands):
    result = name(parts(operands.pop(0))[0]) if operands[0][0] == "(" else "0"
    given = ", ".join(map(name, parts(operands[1]))) if operands[1:] else ""
    return f"((ptx_function *){name(operands[0])})({result}, (void *[]){{{given or 0}}});"


def control(words, operands):
    match words[0]:
        case "bra":
            return f"goto {name(operands[0])};"
        case "brx":
            return f"goto *{name(operands[1])}[{read('u32', operands[0])}];"
        case "call":
            return call(operands)
        case "ret":
            return "return;"
        case "exit":
            return "machine_exit();"
        case "trap":
            return 'machine_trap("a trap", LINE);'
        case "bar" if "warp" in words:
            return f"machine_shuffle({bits(operands[0])}, 0, 0, LINE);"
        case "bar" | "barrier":
            return "machine_barrier(LINE);"
        case "membar" | "fence" | "nanosleep":
            return ""
    return None


def instruction(text):
    opcode, _, rest = text.partition(" ")
    operands = re.findall(r"\{.*?\}|\(.*?\)|[^, ]+", rest)
    modifiers = opcode.split(".")
    types = [word for word in modifiers if TYPE.fullmatch(word)]
    words = [word for word in modifiers if word not in HINTS and word not in types]
    if (statement := control(words, operands)) is not None:
        return statement
    # Nothing reads the second result that nvcc gives a shuffle.
    target, sources, type = operands[0].partition("|")[0], operands[1:], types[0]
    match words[0]:
        case "ld":
            return transfer(words, type, sources[0], parts(target))
        case "st":
            return transfer(words, type, target, parts(sources[0]))
        case "atom":
            return atomic(words, type, operands)
        case "mov" | "cvta":
            return move(type, target, sources[0])
        case "selp":
            return write("b64", target, formula("C ? A : B", type, sources))
        case "setp":
            return write("pred", target, formula(COMPARISONS[words[1]], type, sources))
        case "cvt":
            value = convert(modifiers, *types, sources[0])
        case _:
            type = type.replace("s", "u") if "cc" in words else type
            template = (ON_FLOATS if type[0] == "f" else ON_INTEGERS)[".".join(words)]
            value = formula(template, type, sources)
    statement = write(type, target, f"fmin(fmax({value}, 0), 1)" if "sat" in modifiers else value)
    for word in ROUNDING.keys() & modifiers:
        statement = f"fesetround({ROUNDING[word]}); {statement} fesetround(FE_TONEAREST);"
    return statement


def variable(text):
    found = VARIABLE.fullmatch(text)
    kinds, called = found["kind"].split(), name(found["name"])
    if ".extern" in kinds:
        return f"\n#define {called} machine_dynamic_shared\n"
    storage = "SHARED_VARIABLE" if ".shared" in kinds else ""
    storage = "GLOBAL_VARIABLE" if {".global", ".const"} & {*kinds} else storage
    values = f" = {{{', '.join(map(bits, parts(found['values'])))}}}" if found["values"] else ""
    alignment = found["align"] or int(found["bits"]) // 8
    array = f"u{found['bits']} {called}[{found['count'] or 1}]"
    return f"{storage} _Alignas({alignment}) {array}{values};"


def registers(text):
    names = []
    for each in parts(text.split(maxsplit=2)[2]):
        stem, _, count = each.rstrip(">").partition("<")
        names += [f"{stem}{n}" for n in range(int(count))] if count else [stem]
    return f"u64 {', '.join(map(name, names))};"


def function(text):
    """For a declaration, or for a definition up to its brace."""
    found = re.search(r"\.(?:entry|func) ?(\(.*?\))? ?([\w$]+) ?\((.*?)\)", text)
    result, called, parameters = found[1], name(found[2]), parts(found[3])
    if ".extern" in text:
        return f"\n#define {called} machine_{found[2]}\n"
    lines = [f"static ptx_function {called};"]
    if ".entry" in text:
        most = re.search(r"\.maxntid (\d+)", text)[1]
        kernel = f"{{{called}, {len(parameters)}, {most}, VARIABLES}}"
        lines.append(f"const ptx_kernel kernel_{found[2]} = {kernel};")
    if text.endswith("{"):
        lines.append(f"static void {called}(void *result, void **given) {{ bool carry;")
        buffers = [("result", each) for each in parts(result or "")]
        buffers += [(f"given[{n}]", each) for n, each in enumerate(parameters)]
        lines += [f"char *{name(VARIABLE.fullmatch(p)['name'])} = {at};" for at, p in buffers]
    return " ".join(lines)


def statement(text):
    if re.search(r"\.(entry|func)\b", text):
        return function(text)
    if text in "{}":
        return text
    if targets := re.fullmatch(r"(\S+) ?: \.branchtargets (.*);", text):
        labels = ", ".join(f"&&{name(each)}" for each in parts(targets[2]))
        return f"static void *{name(targets[1])}[] = {{{labels}}};"
    if text.endswith(":"):
        return f"{name(text[:-1].strip())}:;"
    text = text.rstrip("; ")
    if text.startswith(".pragma") or ".callprototype" in text:
        return ""
    if text.startswith("."):
        return registers(text) if text.startswith(".reg") else variable(text)
    guard = re.match(r"(?:@(!?)(\S+) )?", text)
    condition = f"if ({guard[1]}{name(guard[2])}) " if guard[0] else ""
    return f"{condition}{{ {instruction(text[guard.end() :])} }}"


STATEMENT = re.compile(
    r"(?:\.\w+\s+)?\.(?:entry|func)\b[^;{]*[;{]|[{}]|[\w$]+\s*:(?!\s*\.(?:call|branch))|[^;\s][^;]*;"
)


def translate(ptx):
    text = re.sub(r"//.*|^\.(version|target|address_size).*", "", ptx, flags=re.MULTILINE)
    lines, line, position = ['#include "ptx.h"'], 1, 0
    for found in STATEMENT.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        source = " ".join(found[0].split())
        try:
            lines.append(re.sub(r"\bLINE\b", str(line), statement(source)))
        except (LookupError, TypeError, ValueError):
            sys.exit(f"line {line} of the PTX: the stand-in cannot run: {source}")
    return "\n".join(lines)


def main(ptxas, driver, output):
    ptx = sys.stdin.read()
    for gpu in GPUS:
        assemble = [ptxas, f"-arch={gpu}", "-O0", "-o", os.devnull, "-"]
        outcome = subprocess.run(assemble, input=ptx, text=True, capture_output=True)
        if outcome.returncode:
            sys.exit(outcome.stderr)
    flags = ["-w", "-shared", "-fPIC", "-fwrapv", "-frounding-math", f"-I{Path(__file__).parent}"]
    compile_c = [os.environ.get("CC", "cc"), *flags, "-o", output, "-xc", "-", "-xnone", driver]
    subprocess.run([*compile_c, "-lm"], input=translate(ptx), text=True, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
