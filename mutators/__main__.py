from mutators.cli import main

raise SystemExit(main())
