"""What the package raises. Each takes one message, which is how a DataLoader raises a worker's error again."""


class UsageError(ValueError):
    """An argument or a flag is wrong, or names something that is no dataset of a kind that can be read."""


class JobError(RuntimeError):
    """A job failed, too many of its videos did, or some are stale."""


class DatasetError(OSError):
    """A file of a dataset is missing, damaged or out of reach."""


def whole(name: str, value: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise UsageError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def positive(name: str, value: int) -> int:
    if whole(name, value) < 1:
        raise UsageError(f"{name} must be at least 1, not {value!r}")
    return int(value)
