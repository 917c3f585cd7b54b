"""From "go to the kitchen, then to Ana's room" to the places that it names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tanav_core.errors import InputError
from tanav_core.rooms.names import key
from tanav_core.rooms.plan import find_name, kind_of
from tanav_core.saved_places import name_key

LONGEST = 500
_SEPARATOR = re.compile(r"((?:\s*(?:[,;.!?]|\b(?:and|then|next|after that|finally)\b)\s*)+)")
_COURTESY = r"(?:(?:hey|hi|ok|okay|robot|tanav|please|now|first|thanks|thank you)\b ?)*"
_ASKING = (
    r"(?:(?:can|could|would|will) you (?:please )?|i (?:want|need|would like) you to |let's )?"
)
_VERB = r"(?:(?:go|drive|move|head|navigate|come|get|return|proceed|take me|visit|find|enter) )?"
_WAY = r"(?:(?:back|over|on) )?(?:(?:to|into|in|towards?) )?"
_OPENING = re.compile(rf"^{_COURTESY}{_ASKING}{_VERB}{_WAY}")
_CLOSING = re.compile(rf" \b{_COURTESY}$")
_ARTICLE = re.compile(r"^(?:the|my|our) ")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_SYNONYMS = {
    "living room": ("lounge", "sitting room", "family room"),
    "bathroom": ("toilet", "restroom", "washroom", "bath"),
    "hallway": ("hall", "corridor"),
    "dining room": ("dining area",),
}


class Destination(NamedTuple):
    """A room of the model, or else a saved place."""

    name: str
    is_room: bool


def understand(text: str, rooms: Sequence[str], places: Sequence[str]) -> list[Destination]:
    """Where to go, in order. Raises `InputError` unless every word of `text` is understood."""
    if len(text) > LONGEST:
        raise InputError(f"An instruction has at most {LONGEST} characters, not {len(text)}.")
    known = [Destination(n, True) for n in rooms] + [Destination(n, False) for n in places]
    pieces, steps = _SEPARATOR.split(name_key(text)), list[Destination]()
    while pieces:
        taken, step = _first_step(pieces, known)
        pieces = pieces[taken + 1 :]
        steps += [step] if step else []
    if not steps:
        raise _refusal(text, known)
    return steps


def _first_step(pieces: list[str], known: list[Destination]) -> tuple[int, Destination | None]:
    """How many pieces make the first clause, and where it leads. A name may hold an "and"."""
    for taken in range(len(pieces), 0, -2):
        clause = "".join(pieces[:taken])
        phrase = _OPENING.sub("", clause)
        for words in clause, phrase, _CLOSING.sub("", phrase):
            if step := _look_up(words, known):
                return taken, step
    if _OPENING.sub("", pieces[0]):
        raise _refusal(pieces[0], known)
    return 1, None


def _look_up(phrase: str, known: list[Destination]) -> Destination | None:
    bare = _ARTICLE.sub("", phrase)
    rooms = [step.name for step in known if step.is_room]
    for spelling in map(key, (phrase, bare, _in_figures(bare), _usual(bare))):
        for step in known:
            if spelling and key(step.name) == spelling:
                return step
        for room in rooms:
            if key(kind_of(room)) == spelling:
                return Destination(find_name(kind_of(room), rooms), True)
    return None


def _in_figures(phrase: str) -> str:
    words = phrase.replace(" number ", " ").split()
    if words and words[0] in _ORDINALS:
        return " ".join([*words[1:], str(_ORDINALS.index(words[0]) + 1)])
    return " ".join(str(_NUMBERS.index(w) + 1) if w in _NUMBERS else w for w in words)


def _usual(phrase: str) -> str:
    return next((name for name, others in _SYNONYMS.items() if phrase in others), phrase)


def _refusal(words: str, known: list[Destination]) -> InputError:
    names = ", ".join(map(repr, sorted({step.name for step in known})))
    able = f"It can go to: {names}" if known else "It knows no rooms or places yet"
    return InputError(f"The robot does not understand {words!r}. {able}.")
