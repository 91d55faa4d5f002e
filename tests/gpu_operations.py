"""A statement for each kind of arithmetic, and a kernel around any number of them."""

FLOATS = ["f16", "bf16", "f32", "f64"]
INTEGERS = ["i1", "i8", "i16", "i24", "i32", "i64", "i128"]
COMPLEX = ["complex<f32>", "complex<f64>"]

_ONE_FLOAT = """absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1
    floor log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"""
_TWO_FLOATS = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf"
_TWO_INTEGERS = """addi muli divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi
    shrui maxsi minui"""


def statements(type):
    """Each takes %x and %y of the type, and gives %z."""
    if type in COMPLEX:
        ones, twos = "neg conj exp log sqrt sin cos tanh", "add sub mul div pow"
        return [f"%z = complex.{name} %x : {type}" for name in ones.split()] + [
            f"%z = complex.{name} %x, %y : {type}" for name in twos.split()
        ]
    if type in INTEGERS:
        return [
            *(f"%z = arith.{name} %x, %y : {type}" for name in _TWO_INTEGERS.split()),
            *(f"%z = math.{name} %x : {type}" for name in ("absi", "ctlz", "cttz", "ctpop")),
            f"%z = math.ipowi %x, %y : {type}",
            f"%low, %z = arith.mulsi_extended %x, %y : {type}",
        ]
    return [
        *(f"%z = math.{name} %x : {type}" for name in _ONE_FLOAT.split()),
        *(f"%z = math.{name} %x, %y : {type}" for name in ("atan2", "copysign", "powf")),
        *(f"%z = arith.{name} %x, %y : {type}" for name in _TWO_FLOATS.split()),
        f"%z = math.fma %x, %y, %x : {type}",
        f"%n = arith.fptosi %y : {type} to i32 %z = math.fpowi %x, %n : {type}, i32",
        *(
            f"%n = math.{test} %x : {type} %z = arith.select %n, %x, %y : {type}"
            for test in ("isnan", "isinf", "isnormal", "isfinite")
        ),
        *(
            f"%n = arith.fpto{sign}i %x : {type} to {integer} %m = arith.muli %n, %n : {integer} "
            f"%z = arith.{sign}itofp %m : {integer} to {type}"
            for integer in INTEGERS[:-1]
            for sign in "su"
        ),
    ]


def kernel(type, bodies, declarations="", name="f"):
    array, steps = f"memref<?x{type}>", []
    for n, body in enumerate(bodies):
        steps.append(f"""scf.execute_region {{
            %at = arith.constant {n} : index
            %x = memref.load %a[%at] : {array}
            %y = memref.load %a[%i] : {array}
            {body}
            memref.store %z, %a[%at] : {array}
            scf.yield
        }}""")
    return f"""{declarations}
    func.func @{name}(%a: {array}, %i: index) {{
      acc.serial {{ {" ".join(steps)} acc.yield }}
      return
    }}"""
