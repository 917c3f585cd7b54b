"""`tanav bench`."""

import os
import sys
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from tanav_bringup.cli.bench_rooms import time_room_frames
from tanav_bringup.cli.bench_rrt_star import time_rrt_star
from tanav_bringup.cli.options import JsonFile, WorldName, check_json, progress_bars, write_json
from tanav_bringup.environment.gazebo import has_gazebo, provide_gazebo
from tanav_bringup.resources import SHIPPED_MODEL

_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS")


class Benchmark(str, Enum):
    """What can be timed."""

    DECISION = "decision"
    RENDER = "render"
    ROOM_FRAME = "room_frame"
    RRT_STAR = "rrt_star"


def run_benchmarks(
    world: WorldName = "house",
    model: Annotated[
        Path,
        typer.Option(metavar="DIR", help="A model of the world.", show_default="the shipped one"),
    ] = SHIPPED_MODEL,
    only: Annotated[Benchmark | None, typer.Option(help="Run just one.")] = None,
    json_file: JsonFile = None,
) -> None:
    """Time a decision against the paper's direct model and a panorama against Gazebo's.

    RRT* is timed against OMPL's, and the small room network against the pretrained one. Both sides
    get one core.
    """
    check_json(json_file)
    if only is Benchmark.RENDER:
        provide_gazebo()
    rendering = only in (None, Benchmark.RENDER) and has_gazebo()
    if only is None and not rendering:
        print("Rendering is not timed; `--only render` sets Gazebo up.", file=sys.stderr)
    _keep_to_one_core()
    result: dict[str, Any] = {"ratios": {}, "milliseconds": {}}
    if only in (None, Benchmark.DECISION):
        _time_decisions(world, model, result)
    if rendering:
        _time_rendering(world, result)
    if only in (None, Benchmark.RRT_STAR):
        time_rrt_star(world, result, required=only is not None)
    if only in (None, Benchmark.ROOM_FRAME):
        time_room_frames(world, result, required=only is not None)
    write_json(json_file, result)


def _time_rendering(world: str, result: dict[str, Any]) -> None:
    from tanav_description import load_robot
    from tanav_gazebo.benchmark import POSES, time_rendering

    with progress_bars() as progress:
        times = time_rendering(world, load_robot("hsr"), partial(progress, "Panoramas"))
    ratio, fast, gazebo = times.gazebo / times.fast, 1000 * times.fast, 1000 * times.gazebo
    print(f"Medians of {POSES} panoramas, in real time on one core:")
    print(f"{'the fast simulator':36}{fast:8.2f} ms")
    print(f"{'Gazebo':36}{gazebo:8.2f} ms  {ratio:.1f} times ours")
    result["ratios"]["render"] = ratio
    result["milliseconds"] |= {"render": fast, "render_gazebo": gazebo}


def _time_decisions(world: str, model: Path, result: dict[str, Any]) -> None:
    from tanav_core.scoring.registry import load_scorer
    from tanav_description import load_robot
    from tanav_sim.benchmarks.decision import medians, time_decisions
    from tanav_sim.stage import Stage

    robot = load_robot("hsr")
    scorer, stage = load_scorer(model, robot), Stage(world, robot)
    with progress_bars() as progress:
        times = time_decisions(stage, scorer, progress)
    median = medians(times)
    ratios = {
        "decision": median.direct / median.decision,
        "decision_plain_batch": median.direct_plain_batch / median.decision,
    }
    ms = {name: 1000 * seconds for name, seconds in median._asdict().items()}
    print(f"Medians of {len(times)} decisions, in processor time on one core:")
    for label, name, remark in (
        ("our whole decision", "decision", ""),
        ("  sampling the paths", "sampling", ""),
        ("  encoding the view and scoring", "scoring", ""),
        ("direct model, pictures encoded once", "direct", f"{ratios['decision']:.1f} times ours"),
        (
            "direct model, a plain batch",
            "direct_plain_batch",
            f"{ratios['decision_plain_batch']:.1f} times ours",
        ),
    ):
        print(f"{label:36}{ms[name]:8.2f} ms  {remark}".rstrip())
    result.update(ratios=ratios, milliseconds=ms, decisions=len(times))


def _keep_to_one_core() -> None:
    """Must come before the numerical libraries are imported, which is when they read this."""
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
