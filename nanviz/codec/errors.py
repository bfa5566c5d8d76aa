"""What the codec refuses to do."""


class CodecError(ValueError):
    """The base of every error that the codec raises."""


class OutOfRangeError(CodecError):
    """A value needs more bits than the layout has for it."""


class WrongTypeError(CodecError):
    """A word was unboxed as a type that its tag denies."""


class EngineFileError(CodecError):
    """An engine's file has a mistake. The message says where, and what it is."""


class CollisionError(OutOfRangeError):
    """A value fits its case, but an earlier case would claim the word."""
