"""Where tanav's files are, whether it runs from a checkout, a colcon install or a wheel."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def _checkout() -> Path | None:
    in_source_tree = (_PACKAGE.parent / "package.xml").is_file()
    return _PACKAGE.parents[2] if in_source_tree else None


def _share() -> Path:
    wheel_or_checkout = [_PACKAGE / "share", _PACKAGE.parent / "share"]
    colcon = [prefix / "share" / "tanav_bringup" for prefix in _PACKAGE.parents]
    return next(share for share in wheel_or_checkout + colcon if (share / "tanav_msgs").is_dir())


CHECKOUT = _checkout()
"""The root of the clone that this code runs from, or None once installed."""

CONFIG = (_share() / "config").resolve()
LAUNCH = (_share() / "launch").resolve()
INTERFACE_SOURCES = (_share() / "tanav_msgs").resolve()
SHIPPED_MODEL = _PACKAGE / "models" / "house"
SHIPPED = {
    ("house", "hsr"): SHIPPED_MODEL,
    ("house", "tracked"): SHIPPED_MODEL.with_name("house_tracked"),
}
"""The shipped models, by the world that each knows and the robot through whose camera."""


def user_folder(model: Path) -> Path | None:
    """Where additions to `model` go if it is a shipped one, which an upgrade replaces."""
    if model.resolve() not in SHIPPED.values():
        return None
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(data, "tanav", model.resolve().name)
