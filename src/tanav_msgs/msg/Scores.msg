# A scorer's view of one set of candidates.
string goal_id            # As given to set_goal
Candidates candidates
float64[] achievability   # For each path and each horizon, the probability of reaching the goal in time
float64[] horizons        # Seconds, longest first
int64[] ends              # For each path, the point up to which it serves the goal
float64 remaining         # Metres still to drive; NaN if not known
float64 face              # Stand and turn to this heading; NaN to drive
bool arrived
float64 covered           # The share of the floor that has been explored; NaN unless exploring
uint16 error_code         # Not zero if the goal cannot be reached. The other fields are then empty
string error_msg
