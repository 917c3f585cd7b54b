"""The `rrt_star` part of `tanav bench`."""

import sys
from functools import partial
from importlib.util import find_spec
from typing import Any

from tanav_bringup.cli.options import progress_bars
from tanav_core.errors import InputError

_ABSENT = "RRT* is not timed, because OMPL is not installed; `pip install ompl` adds it."


def time_rrt_star(world: str, result: dict[str, Any], required: bool) -> None:
    """Print the medians and add them to `result`. Without OMPL, say so."""
    if find_spec("ompl") is None:
        if required:
            raise InputError(_ABSENT)
        print(_ABSENT, file=sys.stderr)
        return
    import numpy as np

    from tanav_description import load_robot
    from tanav_sim.benchmarks.rrt_star import WITHIN, race

    with progress_bars() as progress:
        races = np.array(race(world, load_robot("tracked"), partial(progress, "Queries")))
    ours, ompl = (1000 * np.median(races[:, :2], axis=0)).tolist()
    reached = (races[:, 2:] <= WITHIN + 1e-9).sum(axis=0).tolist()
    print(f"Medians of {len(races)} queries, in processor time to within 3% of the shortest path:")
    print(f"{f'our RRT*, {reached[0]} reached':36}{ours:8.2f} ms")
    print(f"{f'OMPL RRT*, {reached[1]} reached':36}{ompl:8.2f} ms  {ompl / ours:.1f} times ours")
    result["ratios"]["rrt_star"] = ompl / ours
    result["milliseconds"] |= {"rrt_star": ours, "rrt_star_ompl": ompl}
    result["rrt_star"] = {"queries": len(races), "reached": reached[0], "ompl_reached": reached[1]}
