"""Numba refuses to compile a kernel that it has nowhere to cache, as for a container's user who has no home."""

import os
import sys
from pathlib import Path


def provide() -> None:
    """Points Numba at a private temporary folder, unless it can write beside the package or in the user's cache."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111  # Path's raises
    places = (Path(__file__).parent / "__pycache__", home / "numba")
    if os.environ.get("NUMBA_CACHE_DIR") or any(map(_is_writable, places)):
        return
    import tempfile

    folder = Path(tempfile.gettempdir()) / f"unchart-kernels-{os.getuid()}"
    # Cached kernels are run, so a folder that another user could have filled will not do.
    own = _is_writable(folder, 0o700) and folder.lstat().st_uid == os.getuid() and not folder.lstat().st_mode & 0o077
    os.environ["NUMBA_CACHE_DIR"] = str(folder) if own else tempfile.mkdtemp(prefix="unchart-kernels-")
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def _is_writable(folder: Path, mode: int = 0o777) -> bool:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)
