"""The errors that a user can mend."""


class DataError(ValueError):
    """Input was refused. The message names the file, the line or column, the cause and the remedy."""


class LabelChoiceNeeded(DataError):
    """The file does not say which columns are labels.

    Attributes
    ----------
    columns : list of str
        What can be chosen: the columns, or the variables of a MATLAB file.
    proposed : list of str, or str
        A value fit for ``labels=``. An empty list if nothing looks like a label.
    reason : str
        Why that is proposed, in a sentence.
    """

    def __init__(self, message: str, columns: list[str], proposed: list[str] | str, reason: str) -> None:
        super().__init__(message, columns, proposed, reason)  # all four, so that it can cross processes
        self.columns, self.proposed, self.reason = columns, proposed, reason

    def __str__(self) -> str:
        return str(self.args[0])
