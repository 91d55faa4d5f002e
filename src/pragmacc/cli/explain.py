"""`pragmacc explain`: says how each loop and variable was mapped, and why."""

import argparse
from pathlib import Path

from pragmacc.cli import sources


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="pragmacc explain",
        description="Says how each loop runs and why, and which copies, private variables and "
        "reductions the compiler added. The device need not be there. A Python program is run, "
        "and each function that it compiles is explained.",
    )
    sources.add_arguments(parser)
    parser.add_argument(
        "--html", metavar="OUT", help="write a page with the source beside the IR of each stage"
    )
    options = parser.parse_args(argv)
    device, language = options.device or sources.default_device(), sources.language_of(options.file)
    explanations = language.explain(options.file, device, with_listings=options.html is not None)
    if options.html is None:
        print(*explanations, sep="\n\n")
    else:
        from pragmacc.cli.explain_page import page

        text = page(options.file, explanations)
        Path(options.html).write_text(text, encoding="utf-8", errors="replace")
    return 0
