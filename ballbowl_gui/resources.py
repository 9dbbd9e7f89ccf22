"""Where the bundled files are: inside an installed package, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_INSTALLED = _PACKAGE / "_resources"
RESOURCES = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "resources"


def bundled(folder: str, suffix: str) -> dict[str, Path]:
    """The bundled files of one kind, by the names that users type."""
    return {path.stem: path for path in sorted((RESOURCES / folder).glob(f"*{suffix}"))}
