import sys

from nanviz.cli.main import main

sys.exit(main())
