# The room classifier's steady answer.
std_msgs/Header header
string name           # "unknown" when it is unsure
float32 probability   # Of the likeliest name
