# What a simulator has counted since it started.
std_msgs/Header header
uint32 contacts
float64 driven   # Metres
