class UserError(Exception):
    """A failure whose message is meant for the person who asked: no traceback is shown."""
