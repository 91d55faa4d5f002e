"""The code of the language reference holds what it asserts."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "python-reference.md"


def test_the_reference():
    text, names = PAGE.read_text(), {}
    blocks = list(re.finditer(r"```python\n(.*?)```", text, re.DOTALL))
    assert blocks and all("assert" in block[1] for block in blocks)
    for block in blocks:
        exec(compile("\n" * text.count("\n", 0, block.start(1)) + block[1], PAGE, "exec"), names)
