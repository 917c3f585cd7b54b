"""`tanav eval avoid`."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from tanav_bringup.cli.options import (
    JsonFile,
    RobotName,
    Seed,
    check_json,
    progress_bars,
    write_json,
)
from tanav_core.errors import InputError

_OWN = "the follower's"


def avoid(
    maps: Annotated[
        list[Path], typer.Argument(metavar="MAP...", help="Map YAMLs, or folders of them.")
    ],
    start: Annotated[str, typer.Option(metavar="X,Y,YAW", help="In each map's frame.")],
    goal: Annotated[str, typer.Option(metavar="X,Y", help="In each map's frame.")],
    robot: RobotName = "barn",
    seed: Seed = 0,
    integral_gain: Annotated[
        float | None, typer.Option(min=0, max=5, show_default=_OWN, help="Of VFH+, per second.")
    ] = None,
    derivative_gain: Annotated[
        float | None, typer.Option(min=0, max=1, show_default=_OWN, help="Of VFH+, in seconds.")
    ] = None,
    json_file: JsonFile = None,
) -> None:
    """Drive through obstacle courses that the robot has no map of, by the BARN challenge's rules.

    A run succeeds when it comes within 1 m of the goal in under 100 s, with no contact.
    """
    first, (x, y) = _numbers("--start", "X,Y,YAW", start), _numbers("--goal", "X,Y", goal)
    given = {"integral_gain": integral_gain, "derivative_gain": derivative_gain}
    gains = {name: gain for name, gain in given.items() if gain is not None}
    if not math.isfinite(sum(gains.values())):
        raise InputError("A gain must be a finite number.")
    courses = [course for path in maps for course in _courses(path)]
    check_json(json_file)
    from tanav_core.control.follower import FollowerSettings
    from tanav_core.geometry import Pose
    from tanav_description import load_robot
    from tanav_sim.evaluation.courses import CourseTrial, summarise

    trial = CourseTrial(load_robot(robot), Pose(*first), (x, y), seed, FollowerSettings(**gains))
    results = []
    with progress_bars() as progress:
        for course in courses:
            results.append(trial.run(course))
            progress("Courses", len(results), len(courses))
    summary: dict[str, Any] = {"robot": robot, "seed": seed} | summarise(results)
    print(_in_words(summary))
    write_json(json_file, summary)


def _numbers(option: str, form: str, text: str) -> list[float]:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != len(form.split(",")) or not all(abs(number) < 1e6 for number in numbers):
        raise InputError(f"{option} must be {form} in metres and radians, not {text!r}.")
    return numbers


def _courses(path: Path) -> list[Path]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    courses = [
        file for file in files if file.suffix.lower() in (".yaml", ".yml") and file.is_file()
    ]
    if not courses:
        raise InputError(f"{path} is neither a map YAML nor a folder that holds one.")
    return courses


def _in_words(summary: dict[str, Any]) -> str:
    return (
        "{successes} of {episodes} succeeded ({success_rate:.1%}; 95% interval "
        "{success_interval[0]:.1%} to {success_interval[1]:.1%}), {contacts} contacts. "
        "A run took {mean_seconds:.1f} s, turned {mean_turned:.1f} rad and came within "
        "{mean_clearance:.3f} m of an obstacle on average; the closest was {least_clearance:.3f} m."
    ).format(**summary)
