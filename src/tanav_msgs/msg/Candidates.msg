# Collision-free paths in the odom frame.
std_msgs/Header header
geometry_msgs/Pose start
float64[] points   # x and y of each point of each path; a short path repeats its last point
int64[] counts     # The number of points of each path
