"""Keeps a run's ROS traffic to itself."""

import os
import socket

from tanav_core.errors import InputError

# Higher domains use ports that Linux hands out to other programs; people choose low ones.
_DOMAINS = range(101, 20, -1)


def isolate() -> None:
    """Move this process and its children to a ROS domain of their own, on this machine only.

    Call it before `rclpy.init`. No other isolated run gets the domain until this process ends.
    """
    os.environ["ROS_DOMAIN_ID"] = _claim_domain()
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ.pop("ROS_STATIC_PEERS", None)
    os.environ.pop("ROS_DISCOVERY_SERVER", None)


def _claim_domain() -> str:
    """A claim is an abstract socket's name, which the kernel frees however the process ends."""
    with socket.socket(socket.AF_UNIX) as claim:
        for domain in map(str, _DOMAINS):
            if domain == os.environ.get("ROS_DOMAIN_ID"):
                continue
            try:
                claim.bind(f"\0tanav-ros-domain-{domain}")
            except OSError:
                continue
            claim.detach()
            return domain
    raise InputError(f"All {len(_DOMAINS)} private ROS domains are taken by other tanav runs.")
