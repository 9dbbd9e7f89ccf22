"""Times Ballbowl beside its baselines, in one run: python -m tests.benchmarks [GROUP ...]

It opens real windows, so it needs a display of at least 1920×1080. Every figure is a ratio.
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path

import ballbowl_gui
from tests.benchmarks.measure import Report


def main(chosen):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        compileall.compile_dir(Path(ballbowl_gui.__file__).parent, quiet=1)  # as installing it does
        from ballbowl_gui.platform import start_qt

        start_qt(headless=False)
        from tests.benchmarks import baseline, commands, window

        groups = window.GROUPS | commands.GROUPS
        if unknown := set(chosen) - set(groups):
            sys.exit(f"no such group: {', '.join(unknown)}. The groups are {', '.join(groups)}")
        report = Report(baseline.frame_cost())
        for name in chosen or groups:
            groups[name](report, folder)
        print(f"\nM again, as a check on the machine's steadiness: {1e3 * baseline.frame_cost():.1f} ms")
        print(f"Missed: {'; '.join(report.missed) or 'nothing'}")


main(sys.argv[1:])
