"""An action server for goals that are driven by callbacks."""

from __future__ import annotations

from collections.abc import Callable

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle

from tanav_core.messages import Message
from tanav_core.navigator import ErrorCode
from tanav_nodes.support.node import StackNode


class GoalServer(ActionServer):  # type: ignore[misc]
    """Calls `begin` for each goal, which then counts as executing until `finish`.

    An execute callback that awaited the goal's end would be polled, and keep a core busy.
    """

    def __init__(
        self, node: StackNode, action: type, name: str, begin: Callable[[ServerGoalHandle], None]
    ) -> None:
        super().__init__(node, action, name, begin, cancel_callback=lambda _: CancelResponse.ACCEPT)
        self._begin = begin

    def notify_execute(self, goal_handle: ServerGoalHandle, execute_callback: object) -> None:
        """Called by rclpy once a goal is executing."""
        self._begin(goal_handle)

    def finish(self, handle: ServerGoalHandle, result: Message) -> None:
        """End a goal in the state that the result's `error_code` stands for."""
        endings = {ErrorCode.NONE: handle.succeed, ErrorCode.CANCELLED: handle.canceled}

        def end(_: ServerGoalHandle) -> Message:
            endings.get(result.error_code, handle.abort)()
            return result

        super().notify_execute(handle, end)
