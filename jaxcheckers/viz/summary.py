"""An assessment in five plain sentences. A *point* is a hundredth of the score."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from jaxcheckers.viz.words import counted, listed

Data = Mapping[str, Any]  # An assessment as JSON holds it, or a part of one.

_MOST_NAMED, _LONGEST_NAME = 4, 40


def sentences(data: Data) -> list[str]:
    """Its worth, its weak points, the links to add, placement and secrecy, and its confidence."""
    return [tell(data) for tell in (_worth, _weak_points, _additions, _posture, _confidence)]


def short(name: Any, longest: int = _LONGEST_NAME) -> str:
    """A user's name, cut to fit."""
    text = str(name)
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def link_name(ends: Sequence[Any]) -> str:
    """A link, by its ends."""
    return "\N{EN DASH}".join(map(short, ends))


def equal_links(data: Data) -> str:
    """Such as `about 16`: the random links that the network equals."""
    found = data["random_links"]
    first, last = found["tried"][0], found["tried"][-1]
    if found["links"] is not None:
        return f"about {found['links']:.0f}"
    if first["score"] < 0.5:
        return f"fewer than {first['links']}" if first["links"] else "no"
    return "any number of" if last["links"] == _most_links(data) else f"over {last['links']}"


def _most_links(data: Data) -> int:
    return math.comb(len(data["vertices"]), 2)


def _points(row: Data, key: str) -> str:
    """Such as `8.1 points (±1.2)`."""
    reach = max(abs(end - row[key]) for end in row["interval"])
    return f"{100 * abs(row[key]):.1f} points (±{100 * reach:.1f})"


def _is_clear(row: Data, neutral: float = 0) -> bool:
    return not row["interval"][0] <= neutral <= row["interval"][1]


def _worth(data: Data) -> str:
    standing = "about as well as"
    if _is_clear(data, 0.5):
        standing = "better than" if data["score"] > 0.5 else "worse than"
    links = counted(len(data["links"]), "link")
    return (
        f"Under attack this network does {standing} random networks of the same cost: it scores"
        f" {_points(data, 'score')} out of 100 against them, where 50 is even, and its {links}"
        f" {'is' if len(data['links']) == 1 else 'are'} worth {equal_links(data)} laid at random."
    )


def _weak_points(data: Data) -> str:
    if not data["links"]:
        return "It has no links, so no member holds it together."
    members = _costliest(data, "vertices", "member", lambda row: short(row["name"]))
    links = _costliest(data, "links", "link", lambda row: link_name(row["ends"]))
    return f"{members[0].upper()}{members[1:]}; {links}."


def _costliest(data: Data, key: str, noun: str, name: Callable[[Data], str]) -> str:
    rows, ranking = data[key], data["rankings"][key]
    leaders = [name(row) for row in rows if row["leader"]]
    loss = _points(rows[0], "loss")
    if rows[0]["interval"][0] <= 0:
        return f"losing a single {noun} does no measurable harm"
    if ranking["symmetric"]:
        return f"every {noun} matters equally, and losing one costs {loss}"
    if not ranking["resolved"]:
        return f"these games cannot tell which {noun} matters most, so that ranking is unresolved"
    if len(leaders) == 1:
        return f"the {noun} that it can least afford to lose is {leaders[0]}, at a cost of {loss}"
    if len(leaders) <= _MOST_NAMED:
        return (
            f"the {noun}s that it can least afford to lose are {listed(leaders)}, in no proven"
            f" order, at a cost of up to {loss} each"
        )
    return (
        f"losing a {noun} costs up to {loss}, with {leaders[0]} and {len(leaders) - 1} others too"
        " close to rank"
    )


def _additions(data: Data) -> str:
    added = data["additions"]
    if not added["links"]:
        is_full = len(data["links"]) == _most_links(data)
        return "There is no link left to add." if is_full else "No new links were sought."
    one = len(added["links"]) == 1
    names = list(map(link_name, added["links"]))
    subject = f"The best new {'link found is' if one else 'links found are'} {listed(names)}"
    if len(names) > _MOST_NAMED:
        subject = f"The report lists the best {len(names)} new links found"
    return f"{subject}, which {'' if one else 'together '}{_would(added)}."


def _posture(data: Data) -> str:
    squares = data["placement"]["squares"]
    back = sorted(squares, key=squares.get)[: data["settings"]["board"] // 2]
    back = [short(name) for name in back if squares[name] <= data["settings"]["board"] // 2]
    where = f", with {listed(back)} furthest from the enemy," if back else ""
    secrecy = "secrecy is not possible under these rules"
    if data["secrecy"]:
        secrecy = f"keeping the links secret {_would(data['secrecy'])}"
    return (
        f"The best placement found{where} {_would(data['placement'])} against placing members at"
        f" random; {secrecy}."
    )


def _would(row: Data) -> str:
    if not _is_clear(row):
        return "would make no measurable difference"
    return f"would {'gain' if row['gain'] > 0 else 'lose'} {_points(row, 'gain')}"


def _confidence(data: Data) -> str:
    verdicts = {
        "the overall standing": data,
        "the weak members": data["rankings"]["vertices"],
        "the weak links": data["rankings"]["links"],
        "the new links": data["additions"],
        "placement": data["placement"],
        "secrecy": data["secrecy"],
    }
    phrases = {
        "always": "hold at every level of skill tried",
        "on average": "hold on average, though not proven at each level of skill",
        "depends": "change with the players' skill",
    }
    clauses = [
        f"findings on {listed(topics)} {phrase}"
        for verdict, phrase in phrases.items()
        if (topics := [topic for topic, row in verdicts.items() if row and row["holds"] == verdict])
    ]
    if not clauses:
        return "No difference was resolved over the levels of skill tried: more games may show one."
    return f"The {'; '.join(clauses).replace('; findings', '; those')}."
