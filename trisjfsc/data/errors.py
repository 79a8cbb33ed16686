"""The errors that a user can mend."""


class DataError(ValueError):
    """Input was refused. The message names the file, the line or column, the cause and the remedy."""
