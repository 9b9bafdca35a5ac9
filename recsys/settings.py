"""Settings, read from the environment at each use so that no state is shared."""

import os
from functools import cache
from pathlib import Path

import platformdirs

DEFAULT_RELEASE = "ml-100k"


def _folder(kind: str, default: Path) -> Path:
    home = os.environ.get("REELROUTE_HOME")
    return Path(home).expanduser() / kind if home else default


def cache_dir() -> Path:
    """Where downloads go, and all else that can be made again."""
    return _folder("cache", platformdirs.user_cache_path("reelroute"))


def data_dir() -> Path:
    """Where profiles go, and all else that users would miss."""
    return _folder("data", platformdirs.user_data_path("reelroute"))


@cache
def dashboard_dir() -> Path:
    """The folder of ``app.py``: inside the package when installed, else the checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "_dashboard"
    return installed if installed.is_dir() else package.parent


def shipped_dir() -> Path:
    """The data that ships with Reelroute."""
    return dashboard_dir() / "data"


def default_data() -> str:
    """The release name or path to use when none is given."""
    return os.environ.get("REELROUTE_DATA") or DEFAULT_RELEASE


def switched_on(name: str) -> bool:
    """Whether ``REELROUTE_<NAME>`` is set, to anything but a form of no."""
    value = os.environ.get(f"REELROUTE_{name.upper()}", "")
    return value.lower() not in {"", "0", "false", "no"}


def offline() -> bool:
    """Whether all network use is forbidden."""
    return switched_on("offline")


def service_url(name: str, default: str) -> str:
    """The address of a service, which ``REELROUTE_<NAME>_URL`` overrides."""
    return os.environ.get(f"REELROUTE_{name.upper()}_URL") or default
