import numpy as np
from geometry_msgs.msg import PoseStamped, TransformStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from tf2_msgs.msg import TFMessage

from tanav_bringup.resources import SHIPPED_MODEL
from tanav_core import messages
from tanav_core.geometry import Pose
from tanav_core.maps import load_map
from tanav_core.matching import Spread
from tanav_core.matching.search import is_near
from tanav_nodes.support import qos


def test_it_publishes_the_map_follows_a_carry_and_yields_to_another_localiser(start_robot, house):
    with start_robot(real_time_factor=2) as robot:
        node, maps = robot.client.node, []
        node.listen(OccupancyGrid, "map", maps.append, qos.LATCHED_NEWEST)
        edges = robot.hear(TFMessage, "tf", lambda message: message.transforms[0])
        wheels = robot.hear(Odometry, "odom", messages.read_odometry)

        def corrections():
            return [messages.read_transform(e) for e in edges if e.header.frame_id == "map"]

        def world_in_map():
            robot.until(lambda: corrections() and wheels and robot.truths)
            estimate = corrections()[-1].compose(wheels[-1].pose)
            return estimate.compose(robot.truths[-1].pose.inverse())

        before = world_in_map()
        robot.until(lambda: maps)
        assert np.array_equal(maps[0].data, load_map(SHIPPED_MODEL / "map.yaml").cells.ravel())

        carrier, kitchen = (
            node.create_publisher(PoseStamped, "sim/set_pose", 1),
            house.middle("kitchen"),
        )
        robot.until(carrier.get_subscription_count)
        carrier.publish(PoseStamped(pose=messages.fill_pose(PoseStamped().pose, kitchen)))
        robot.until(lambda: robot.truths[-1].pose.distance(kitchen) < 0.01)
        robot.pass_time(2.0)
        robot.until(lambda: is_near(world_in_map(), before, Spread(0.1, 0.05)))

        rival, theirs = node.create_publisher(TFMessage, "tf", 1), Pose(50.0, 0.0, 0.0)
        edge = messages.fill_transform(TransformStamped(), 0.0, "map", "odom", theirs)
        node.every(0.1, lambda: rival.publish(TFMessage(transforms=[edge])))
        robot.until(lambda: "Off, since" in robot.nodes.log("localizer"))
        robot.pass_time(0.5)
        edges.clear()
        robot.pass_time(1.0)
        assert set(corrections()) == {theirs}
        robot.until(lambda: not node.count_publishers("/map"))
