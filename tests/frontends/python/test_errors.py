"""Each mistake gets one error, at the line marked `# here`, that says what to do."""

import re

import numpy as np
import pytest

import pragmacc as acc

CASES = """
peak = 0.0
for i in acc.parallel_loop(n):
    peak = peak * 0.5 + a[i]  # here
=> 'peak' carries a value from one iteration to the next.*seq=True

least, j = 1e9, 0
for i in acc.parallel_loop(n):
    if a[i] < least:
        least = a[i]  # here
        j = i
return j
=> 'least' carries a value.*'j' is read after

for i in acc.parallel_loop(n):
    if i > 0:
        a[i] = previous
    previous = a[i]  # here
=> 'previous' carries a value

for i in acc.parallel_loop(n):
    t = a[i]  # here
return t
=> 't' is read after this parallel loop

for i in acc.parallel_loop(n):  # here
    a[i] = 0
return i
=> 'i' is read after this parallel loop

t = 0.0
for i in acc.parallel_loop(n, private=t):
    t = a[i]
return t  # here
=> 't' is read after this directive's code, in which it was private

t = 0.0
with acc.serial():
    t = a[0]  # here
return t
=> 't' is read after this construct.*copy clause

for i in acc.parallel_loop(len(a), default="none", copy=a):
    a[i] = n  # here
=> 'n' is in no data clause.*firstprivate=n

for i in acc.parallel_loop(n, default="none"):
    a[i] = 0  # here
=> 'a' is in no data clause

for i in acc.parallel_loop(n):
    if a[i]:
        break  # here
=> 'break' cannot leave a parallel loop.*seq=True

with acc.kernels():
    return 1  # here
=> 'return' cannot leave a compute construct

b = a.copy()
for i in acc.parallel_loop(n):
    a, b = b, a  # here
=> 'a' is used outside this directive's code

for i in acc.parallel_loop(n):
    v = np.zeros(3)  # here
    for k in range(n):
        v = v + 1
    a[i] = v[0]
=> a new array cannot outlive the block

for i in acc.parallel_loop(n, copyni=a):  # here
    pass
=> no clause 'copyni'.*did you mean 'copyin'

for i in acc.parallel_loop(n, reduction={"-": a}):  # here
    pass
=> '-' is not an operator of a reduction

for i in acc.parallel_loop(n, seq=True, gang=True):  # here
    pass
=> 'gang' cannot go with 'seq'

with acc.data(copy=a[0]):  # here
    pass
=> 'copy' takes variables and slices.*a\\[i : i \\+ 1\\]

with acc.parallel():
    acc.update(self=a)  # here
=> 'update' is for the host

for i in acc.parallel_loop(n):
    with acc.atomic():  # here
        a[0] += 1
        a[1] += 1
=> not one atomic operation

for k, i in enumerate(acc.parallel_loop(n)):  # here
    pass
=> must stand directly after the 'in'

acc.kernels()  # here
=> must stand directly after 'with'

x = a
if n:
    x = 1.0  # here
return x
=> 'x' must have one type, not float and float64\\[:\\]

best = None
for i in range(n):
    best = a[i]  # here
return best
=> 'best' must have one type.*instead of None

return a[n / 2]  # here
=> an index must be an integer.*use //

return a[0, 1]  # here
=> 'a' has 1 dimension, but 2 are indexed

return later + 1  # here
later = 1
=> 'later' is read before it is assigned

return missing  # here
=> name 'missing' is not defined

if a > 0:  # here
    pass
=> neither true nor false.*any

k = np.arange(n)
k += 0.5  # here
=> an array of int64 cannot take this result

return n * 2**63  # here
=> does not fit.*np.uint64

x = [0.0] * n  # here
=> a list is not supported.*np.array

print(n)  # here
=> print\\(\\) is not supported.*PRAGMACC_DISABLE_JIT

return np.random.rand()  # here
=> draw the numbers outside

return np.sort(a)  # here
=> np.sort\\(\\) is not supported

return np.zeros(n, order="F")  # here
=> np.zeros\\(\\): got an unexpected keyword argument 'order'

return math.sqrt(a)  # here
=> needs a number, not a 1-dimensional array.*NumPy's function

try:  # here
    pass
except ValueError:
    pass
=> 'try' is not supported

raise KeyError  # here
=> cannot be raised.*ValueError

return f(a, n)  # here
=> return a value on a path that does not recurse
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n\n"), ids=lambda case: case.split("=> ")[1])
def test_error(case, refusal, defined):
    body, expected = case.split("\n=> ")
    lines = ["def f(a, n):", *(f"    {line}" for line in body.split("\n"))]
    text = refusal(defined("\n".join(lines)), np.zeros(4), 4)
    marked = next(number for number, line in enumerate(lines, 1) if "# here" in line)
    assert re.match(rf"<generated \d+>:{marked}:\d+: error: .*{expected}", text, re.DOTALL), text


def halved(x):
    return {"half": x / 2}


def test_an_error_in_a_callee_shows_the_call(refusal):
    text = refusal(lambda x: halved(x), 1.0)
    assert re.search(r"a dict is not supported.*return {.*called here.*lambda x", text, re.DOTALL)


def test_a_function_without_source_says_so():
    with pytest.raises(acc.CompileError, match="cannot find the source"):
        acc.jit(eval("lambda: 1"))()


def test_a_loop_outside_any_construct_is_warned_of(agree):
    def f(a):
        for i in acc.loop(len(a)):
            a[i] = i

    with pytest.warns(RuntimeWarning, match=r"(?s)runs in order on the host.*parallel_loop"):
        agree(f, np.zeros(3))
