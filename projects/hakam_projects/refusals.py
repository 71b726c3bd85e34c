"""The one refusal that Django has no exception for."""


class Conflict(Exception):
    """The request builds on a state that has changed since. The message is for the user."""
