"""The simulated robot of config/sim.yaml, by default with every node in its own process."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from tanav_bringup.environment.gazebo import has_gazebo
from tanav_bringup.exits import BAD_INPUT
from tanav_bringup.resources import CONFIG
from tanav_bringup.stack.description import ARGUMENTS, ENVIRONMENT, REMAPPINGS, describe


def generate_launch_description():
    """Declare the arguments, and start the nodes once their values are known."""
    arguments = [
        DeclareLaunchArgument(
            name, default_value=argument.get("default", ""), description=argument["description"]
        )
        for name, argument in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_stack)])


def _stack(context):
    given = {name: context.launch_configurations[name] for name in ARGUMENTS}
    given["sim"] = given["sim"] or ("gazebo" if has_gazebo() else "fast")
    nodes = describe(given)
    on = {name for name, value in given.items() if value.lower() == "true"}
    options = {
        "output": "screen",
        "on_exit": _stop_on_bad_input,
        "respawn": "use_respawn" in on,
        "respawn_delay": 1.0,
    }
    processes = _composed(given, options) if "use_composition" in on else _nodes(nodes, options)
    return processes + ([_rviz(nodes[0])] if "rviz" in on else [])


def _composed(given, options):
    words = [f"{name}:={value}" for name, value in given.items()]
    return [ExecuteProcess(cmd=["tanav_composed", *words], additional_env=ENVIRONMENT, **options)]


def _rviz(beside):
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=beside.namespace,
        arguments=["-d", str(CONFIG / "tanav.rviz")],
        parameters=[{"use_sim_time": beside.parameters["use_sim_time"]}],
        remappings=[*REMAPPINGS.items(), ("/tf", "tf"), ("/tf_static", "tf_static")],
    )


def _nodes(nodes, options):
    return [
        Node(
            package=node.package,
            executable=node.name,
            namespace=node.namespace,
            parameters=[node.parameters, *([node.params_file] if node.params_file else [])],
            remappings=list(REMAPPINGS.items()),
            ros_arguments=["--log-level", node.log_level],
            additional_env=ENVIRONMENT,
            **options,
        )
        for node in nodes
    ]


def _stop_on_bad_input(event, context):
    return [Shutdown(reason="a node refused its input")] if event.returncode == BAD_INPUT else None
