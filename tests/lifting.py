"""Runs the C front end alone, on text that needs no preprocessor."""

from pathlib import Path

from pragmacc.diagnostics import Report
from pragmacc.dialects.verifier import verify
from pragmacc.frontends.c import translate


def lifted(text, *flags, report=None):
    """The text is written to x.c in the current folder, where messages find their lines."""
    Path("x.c").write_text(text)
    joined = text.replace("\\\n", " ")
    translation = translate(f'# 1 "x.c"\n{joined}\n'.encode(), "x", report or Report(), flags)
    verify(translation.module)
    return translation
