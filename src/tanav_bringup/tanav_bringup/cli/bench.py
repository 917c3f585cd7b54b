"""`tanav bench`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import JsonFile, WorldName, check_json, progress_bars, write_json
from tanav_bringup.resources import SHIPPED_MODEL

_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS")


def run_benchmarks(
    world: WorldName = "house",
    model: Annotated[
        Path,
        typer.Option(metavar="DIR", help="A model of the world.", show_default="the shipped one"),
    ] = SHIPPED_MODEL,
    json_file: JsonFile = None,
) -> None:
    """Time one whole decision against the paper's direct model, on one core."""
    check_json(json_file)
    _keep_to_one_core()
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
    write_json(json_file, {"ratios": ratios, "milliseconds": ms, "decisions": len(times)})


def _keep_to_one_core() -> None:
    """Must come before the numerical libraries are imported, which is when they read this."""
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
