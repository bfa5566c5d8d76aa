"""What can go wrong with a user's input. Each message is written to be shown as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class NanvizError(Exception):
    """A fault that the user can mend: a bad command, a missing file, a false claim."""


class Failure(NamedTuple):
    """Why a line gave no result, and the first and last of its tokens that are to blame."""

    code: str
    message: str
    blame: tuple[int, int] | None = None

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class InputError(NanvizError):
    """A line that cannot be read or evaluated. `code` is its name in JSON and on screen."""

    code = "syntax"

    def __init__(self, message: str, blame: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.blame = blame

    @property
    def failure(self) -> Failure:
        return Failure(self.code, str(self), self.blame)


class LimitError(InputError):
    code = "limit"


class OperandError(InputError):
    """Arithmetic that has no answer, which `guard` turns into null.

    `side` is the operand at fault: 0 for the left, 1 for the right, None for neither alone.
    """

    def __init__(
        self, code: str, message: str, side: int | None = None, blame: tuple[int, int] | None = None
    ) -> None:
        super().__init__(message, blame)
        self.code = code
        self.side = side


@contextmanager
def reporting(verb: str, name: object) -> Iterator[None]:
    """Turn a failure to read or write into an error that names the file and the cause."""
    try:
        yield
    except UnicodeDecodeError:
        raise NanvizError(f"cannot {verb} {name}: it is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise NanvizError(
            f"cannot {verb} {name}: {(error.strerror or str(error)).lower()}"
        ) from None
    except ValueError as error:  # A NUL in the name.
        raise NanvizError(f"cannot {verb} {name}: {error}") from None
