"""Where the packaged program starts."""

import sys
from pathlib import Path

# The program starts itself to read some formats; see formats/workspaces/apart.py.
if sys.argv[1:2] == ["--read-apart"]:
    from eigenlens_engine.formats.workspaces.apart import answer_request

    answer_request(*map(Path, sys.argv[2:]))
    raise SystemExit

from eigenlens.cli.main import main

raise SystemExit(main())
