"""The one exception for input that the user can mend."""


class InputError(ValueError):
    """A file, folder or setting is wrong. The message names it and the remedy."""
