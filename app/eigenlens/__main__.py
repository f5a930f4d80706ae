from eigenlens.cli.main import main

raise SystemExit(main())
