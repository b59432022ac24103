"""When the last few jobs of a table are worth a narrower pool.

A step costs as much in an idle lane as in a busy one, so a table's *tail* runs three times as fast
in a pool of `LANES`. But that is another program, whose compilation can take longer than all the
tails that it would shorten. So a process compiles it once tails have taken that long.
"""

import dataclasses
import functools
from typing import Any

import jax

LANES = 32


@dataclasses.dataclass
class Account:
    """The seconds that one program has taken in this process."""

    compiling: float = 0
    in_tails: float = 0

    @property
    def narrowing_pays(self) -> bool:
        """Whether to move tails into a narrow pool from now on."""
        return self.in_tails > self.compiling


def account(*arguments: Any) -> Account:
    """That of the program which takes these pytrees."""
    return _account(hash(jax.tree.structure(arguments)))


@functools.lru_cache(maxsize=1024)
def _account(program: int) -> Account:
    return Account()
