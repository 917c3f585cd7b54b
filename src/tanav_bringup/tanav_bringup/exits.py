"""How a command ends when it cannot go on."""

import sys
from collections.abc import Callable

from tanav_core.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


def run_to_exit(command: Callable[[], object]) -> None:
    """Run `command`, turning bad input and Ctrl-C into exit statuses without a traceback."""
    try:
        command()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
