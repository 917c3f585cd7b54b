"""The `room_frame` part of `tanav bench`."""

import sys
from typing import Any

from tanav_core.errors import InputError


def time_room_frames(world: str, result: dict[str, Any], required: bool) -> None:
    """Add the ratio to `result`. Unless `required`, a failed download only leaves it out."""
    from tanav_core.rooms.pretrained import Pretrained
    from tanav_description import load_robot
    from tanav_sim.benchmarks.room_frame import FRAMES, time_frames
    from tanav_sim.stage import Stage

    stage = Stage(world, load_robot("tracked"))
    try:
        pretrained = Pretrained()
    except InputError as error:
        if required:
            raise
        print(f"Room frames are not timed. {error}", file=sys.stderr)
        return
    ours, peer = (1000 * seconds for seconds in time_frames(stage, pretrained))
    print(f"Medians of {FRAMES} room frames, in processor time on one core:")
    print(f"{'the small network':36}{ours:8.2f} ms")
    print(f"{'the pretrained classifier':36}{peer:8.2f} ms  {peer / ours:.1f} times ours")
    result["ratios"]["room_frame"] = peer / ours
    result["milliseconds"] |= {"room_frame": ours, "room_frame_pretrained": peer}
