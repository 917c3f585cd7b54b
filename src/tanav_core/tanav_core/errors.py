"""Failures that users are told about in one sentence."""


class InputError(Exception):
    """A file, name or value given by the user cannot be used.

    The message is one sentence that names the bad value and, where there are any, the valid ones.
    """
