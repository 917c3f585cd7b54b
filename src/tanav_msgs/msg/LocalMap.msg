# The robot's surroundings in the odom frame. The stamp is that of the sensor heard from least lately.
std_msgs/Header header
geometry_msgs/Pose pose    # The robot at the newest reading
float64[2] origin          # The grid's corner of least x and y
float64 resolution         # Metres
uint8[] unseen             # A square grid, a row for each y. Zero where the body's whole height was seen
float64[] obstacles        # x, y and radius of each obstacle
float64[] movers           # x, y, vx and vy of each laser return that moves, or lately did
