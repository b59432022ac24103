"""The small parts of sentences, and labels short enough for a disc."""

import re
import string
from collections import Counter
from collections.abc import Sequence

SIDES = ("Black", "White")
LONGEST_LABEL = 3


def counted(number: int, one: str, many: str = "") -> str:
    """Such as `1 piece` and `2 pieces`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: Sequence[str], last_joint: str = " and ") -> str:
    """Such as `a, b and c`."""
    return last_joint.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def short_labels(names: Sequence[str]) -> list[str]:
    """A different label of up to three characters for each name, whatever their order.

    A short name is its own label. A longer one gets the first abbreviation that no other shares.
    """
    options = [_abbreviations(name.strip()) for name in names]
    labels: dict[int, str] = {}
    for choices in zip(*options, strict=True):
        waiting = {n: label for n, label in enumerate(choices) if label and n not in labels}
        claims = Counter([*waiting.values(), *labels.values()])
        labels |= {n: label for n, label in waiting.items() if claims[label] == 1}
    for n in sorted(set(range(len(names))) - labels.keys(), key=lambda n: (names[n], n)):
        lettered = (options[n][-1][:1] + letter for letter in string.ascii_letters)
        labels[n] = next(label for label in lettered if label not in labels.values())
    return [labels[n] for n in range(len(names))]


def _abbreviations(name: str) -> list[str]:
    """Ways to shorten a name, the best first. One that does not suit it is empty."""
    words = re.findall(r"\d+|[^\W\d_]+", name) or [name]
    number = next((word for word in reversed(words) if word.isdecimal()), "")[-LONGEST_LABEL:]
    words = [word for word in words if not word.isdecimal()]
    letters = "".join(words).capitalize()
    initials = "".join(word[:1] for word in words).upper()
    room = LONGEST_LABEL - len(number)
    return [
        name if len(name) <= LONGEST_LABEL else "",
        letters[: min(room, 1)] + number if number else "",
        initials[:room] + number if len(words) > 1 else "",
        letters[:room] + number,
        (initials[:1] + words[-1][:2].title())[:LONGEST_LABEL] if len(words) > 1 else "",
        letters[:2] + letters[2:][-1:],
    ]
