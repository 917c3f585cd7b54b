"""The command line: one module a verb.

A verb imports what is heavy inside its function, so that `tanav --help` needs neither torch nor
ROS. One that needs ROS calls `tanav_bringup.environment.enter_ros` first.
"""

import typer

from tanav_bringup.cli import eval as evaluation
from tanav_bringup.cli import place, room, train
from tanav_bringup.cli.bench import run_benchmarks
from tanav_bringup.cli.collect import collect
from tanav_bringup.cli.demo import demo
from tanav_bringup.cli.do import do
from tanav_bringup.cli.exec import execute
from tanav_bringup.cli.explore import explore
from tanav_bringup.cli.goto import goto
from tanav_bringup.cli.inspect import inspect
from tanav_bringup.cli.map import make_map
from tanav_bringup.cli.record import record
from tanav_bringup.cli.sim import simulate
from tanav_bringup.cli.snapshot import snapshot
from tanav_bringup.cli.test import run_tests

_PASS_THROUGH = {"ignore_unknown_options": True, "allow_interspersed_args": False}

app = typer.Typer(
    help="Navigation for home robots: show the robot a picture, and it drives there.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("demo")(demo)
app.command("sim")(simulate)
app.command("goto")(goto)
app.command("do")(do)
app.command("snapshot")(snapshot)
app.command("explore")(explore)
app.command("record")(record)
app.command("inspect")(inspect)
app.command("bench")(run_benchmarks)
app.command("collect")(collect)
app.command("map")(make_map)
app.add_typer(place.app, name="place")
app.add_typer(room.app, name="room")
app.add_typer(train.app, name="train")
app.add_typer(evaluation.app, name="eval")
app.command("exec", context_settings=_PASS_THROUGH)(execute)
app.command("test", context_settings=_PASS_THROUGH)(run_tests)
