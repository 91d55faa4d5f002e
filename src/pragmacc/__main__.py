"""`python -m pragmacc` is the `pragmacc` command."""

import sys

from pragmacc.cli.main import main

sys.exit(main())
