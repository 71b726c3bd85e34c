"""Why there is no design or no fit."""

from enum import StrEnum


def gettext_noop(message: str) -> str:
    """Marks a message that is translated where it is shown."""
    return message


class Obstacle(StrEnum):
    """`DesignError.details` has the numbers."""

    SIZE = gettext_noop("A tuple holds from 2 to 8 items, not %(size)d.")
    APPEARANCES = gettext_noop("An item can appear from 1 to 1,000 times, not %(appearances)d.")
    TOO_LARGE = gettext_noop("That makes %(places)d appearances in all, and the limit is 5,000,000. Ask for fewer.")
    FEW_ITEMS = gettext_noop("A tuple needs %(size)d different items, and there are only %(items)d.")
    FEW_TUPLES = gettext_noop("%(tuples)d tuples of %(size)d cannot link all %(items)d items. Ask for more.")


class DesignError(ValueError):
    def __init__(self, obstacle: Obstacle, **details: int) -> None:
        super().__init__(obstacle % details)
        self.obstacle, self.details = obstacle, details
        self.group: int | None = None  # the one at fault


class FitError(ArithmeticError):
    """A model did not converge, so it has no scores."""

    def __init__(self) -> None:
        super().__init__(gettext_noop("The model did not converge, so there are no scores. Try another penalty."))
