"""The entry point of the `tanav` command."""

from tanav_bringup.cli import app
from tanav_bringup.exits import run_to_exit


def main() -> None:
    """Run the command line."""
    run_to_exit(lambda: app(prog_name="tanav"))


if __name__ == "__main__":
    main()
