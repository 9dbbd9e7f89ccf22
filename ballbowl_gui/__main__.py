import sys

from ballbowl_gui.cli import main

sys.exit(main())
