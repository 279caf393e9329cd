"""The errors that callers act on. Only an `InputError` is shown to people as it is."""


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""


class Damaged(Exception):
    """A file in the store is missing, cut short or altered."""
