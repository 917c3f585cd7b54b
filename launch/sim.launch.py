"""The simulated robot of config/sim.yaml, with every node in its own process."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from tanav_bringup.exits import BAD_INPUT
from tanav_bringup.stack.description import ARGUMENTS, ENVIRONMENT, PACKAGE, REMAPPINGS, describe


def generate_launch_description():
    """Declare the arguments, and start the nodes once their values are known."""
    arguments = [
        DeclareLaunchArgument(
            name, default_value=argument.get("default", ""), description=argument["description"]
        )
        for name, argument in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_nodes)])


def _nodes(context):
    return [
        Node(
            package=PACKAGE,
            executable=node.name,
            namespace=node.namespace,
            parameters=[node.parameters, *([node.params_file] if node.params_file else [])],
            remappings=list(REMAPPINGS.items()),
            ros_arguments=["--log-level", node.log_level],
            additional_env=ENVIRONMENT,
            output="screen",
            on_exit=_stop_on_bad_input,
        )
        for node in describe({name: context.launch_configurations[name] for name in ARGUMENTS})
    ]


def _stop_on_bad_input(event, context):
    return [Shutdown(reason="a node refused its input")] if event.returncode == BAD_INPUT else None
