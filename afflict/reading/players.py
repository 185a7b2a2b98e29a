"""Until its last user has moved."""

from afflict.reading.stand_ins import Beset

__all__ = ["Beset"]
