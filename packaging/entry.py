"""Where the packaged program starts."""

from eigenlens.cli.main import main

raise SystemExit(main())
