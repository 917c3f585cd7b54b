"""ROS parameters, derived from the settings classes."""

from __future__ import annotations

from typing import Any, TypeVar

from geometry_msgs.msg import Twist, TwistStamped
from pydantic import ValidationError
from pydantic.fields import FieldInfo
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from tanav_core.errors import InputError
from tanav_core.robot import Spec

_Settings = TypeVar("_Settings", bound=Spec)
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


class RobotParameters(Spec):
    """For nodes that need the robot's description."""

    robot: str = "hsr"
    """The name of the robot's description."""


class CommandParameters(Spec):
    """For nodes that send or take velocity commands."""

    enable_stamped_cmd_vel: bool = False
    """Velocity commands are TwistStamped rather than Twist."""

    @property
    def command_type(self) -> Any:
        """The message class of velocity commands."""
        return TwistStamped if self.enable_stamped_cmd_vel else Twist


def declare(node: Node, kind: type[_Settings]) -> _Settings:
    """Make each field of `kind` a read-only parameter, and return the values in force."""
    given = {name: _given(node, name, field) for name, field in kind.model_fields.items()}
    try:
        settings = kind.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise InputError(
            f"The parameter {first['loc'][0]} of {node.get_name()} cannot be {first['input']!r}: "
            f"{reason[0].lower()}{reason[1:]}."
        ) from error
    for name, field in kind.model_fields.items():
        descriptor = ParameterDescriptor(
            description=field.description, additional_constraints=bounds(field), read_only=True
        )
        node.declare_parameter(name, getattr(settings, name), descriptor, ignore_override=True)
    return settings


def bounds(field: FieldInfo) -> str:
    """A field's limits in words."""
    return ", ".join(
        f"{words} {getattr(limit, key):g}"
        for limit in field.metadata
        for key, words in _BOUNDS.items()
        if hasattr(limit, key)
    )


def _given(node: Node, name: str, field: FieldInfo) -> object:
    """The user's value in whatever type it came, so that `1` will do for `1.0`."""
    default = field.get_default(call_default_factory=True)
    value = node.declare_parameter(name, default, ParameterDescriptor(dynamic_typing=True)).value
    node.undeclare_parameter(name)
    return value
