"""Publishes velocity commands, stamped or not."""

from __future__ import annotations

from tanav_core import messages
from tanav_core.geometry import Twist
from tanav_nodes.support import qos
from tanav_nodes.support.node import StackNode, type_of
from tanav_nodes.support.parameters import CommandParameters


class Commands:
    """One topic of velocity commands. `last` is the newest that was sent."""

    def __init__(self, node: StackNode, topic: str, parameters: CommandParameters) -> None:
        self._node = node
        self._message = parameters.command_type()
        self._stamped = parameters.enable_stamped_cmd_vel
        self._publisher = node.create_publisher(parameters.command_type, topic, qos.NEWEST)
        self.last = Twist()

    def send(self, twist: Twist) -> None:
        """Publish `twist`."""
        if self._stamped:
            messages.fill_header(self._message, self._node.now(), messages.BASE)
        self._publisher.publish(messages.fill_twist(self._message, twist))
        self.last = twist

    def stop(self) -> None:
        """Make zero the last command, without crowding a topic that others may be using."""
        if any(self.last):
            self.send(Twist())

    def mismatch(self) -> str | None:
        """A sentence, if all who listen expect another type."""
        topic, ours = self._publisher.topic_name, type(self._message).__name__
        wanted = {type_of(end) for end in self._node.get_subscriptions_info_by_topic(topic)}
        if not wanted or ours in wanted:
            return None
        return f"{topic} is sent as {ours} but read as {min(wanted)}; see enable_stamped_cmd_vel."
