"""Sets Ballbowl up in this folder's .venv, then opens it, or runs its tests.

python3 resources/start.py [ARGUMENTS FOR ballbowl]
python3 resources/start.py --test [ARGUMENTS FOR pytest]
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_LACKS_LIBRARIES = "from ballbowl_gui.platform import *; print(APT_PACKAGES if missing_library('xcb') else '')"


def run(*command: object) -> None:
    if subprocess.call([str(word) for word in command]):
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def apt_install(packages: list[str]) -> None:
    """Where there is no apt-get, Ballbowl itself names what to install."""
    if packages and shutil.which("apt-get"):
        print("Installing system packages:", *packages, flush=True)
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        run(*as_root, "apt-get", "update", "-qq")
        run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", *packages)


def set_up(extra: str) -> None:
    stamp, wanted = ENVIRONMENT / f"installed-{extra}", (ROOT / "pyproject.toml").read_bytes()
    if not (stamp.exists() and stamp.read_bytes() == wanted):
        if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
            apt_install([f"python3.{sys.version_info.minor}-venv"])
        print("Installing Ballbowl into", ENVIRONMENT, flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}[{extra}]")
        run(PYTHON, "-m", "compileall", "-q", ROOT / "ballbowl_gui")
        stamp.write_bytes(wanted)
    if sys.platform == "linux":
        apt_install(subprocess.check_output([PYTHON, "-c", _LACKS_LIBRARIES], text=True).split())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Ballbowl needs Python 3.11 or later.")
    if arguments[:1] == ["--test"]:
        set_up("test")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    set_up("video")
    return subprocess.call([PYTHON, "-m", "ballbowl_gui", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
