"""How a command ends when it cannot go on."""

import signal
import sys
from collections.abc import Callable

from tanav_core.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


def run_to_exit(command: Callable[[], object]) -> None:
    """Run `command`, turning bad input and Ctrl-C into exit statuses without a traceback.

    A request to terminate, or a hang-up, is tidied up after as Ctrl-C is.
    """
    for request in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(request) is signal.SIG_DFL:
            signal.signal(request, signal.default_int_handler)
    try:
        command()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
