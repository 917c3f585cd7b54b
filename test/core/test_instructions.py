import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tanav_core.errors import InputError
from tanav_core.instructions import LONGEST, Destination, understand

ROOMS = ["kitchen", "living room", "bedroom 1", "bedroom 2", "Ana's room", "hallway"]
PLACES = ["kitchen", "Tom and Jerry", "the front door", "desk", "nook", "charging robot"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("go to the kitchen", ["kitchen"]),
        ("go to the nook, then to the charging robot", ["nook", "charging robot"]),
        ("  Kitchen!", ["kitchen"]),
        ("Hey robot, could you please drive back to the living-room? Thanks.", ["living room"]),
        ("go to Ana\N{RIGHT SINGLE QUOTATION MARK}s room", ["Ana's room"]),
        ("go to anas room please", ["Ana's room"]),
        ("Go to bedroom two, then to the lounge", ["bedroom 2", "living room"]),
        ("go to the first bedroom and then go to my desk", ["bedroom 1", "desk"]),
        ("go to Tom and Jerry and the front door", ["Tom and Jerry", "the front door"]),
    ],
)
def test_ordinary_wordings_give_the_stops_in_order(text, names):
    assert [stop.name for stop in understand(text, ROOMS, PLACES)] == names


def test_a_room_comes_before_a_place_of_the_same_name():
    assert understand("kitchen, desk", ROOMS, PLACES) == [("kitchen", True), ("desk", False)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "please",
        "make tea",
        "don't go to the kitchen",
        "leave the kitchen",
        "kitchen, then attic",
    ],
)
def test_nothing_is_done_unless_all_is_understood(text):
    with pytest.raises(InputError, match=r"does not understand .* It can go to: .*'kitchen'"):
        understand(text, ROOMS, PLACES)


def test_one_of_two_bedrooms_is_not_guessed():
    with pytest.raises(InputError, match="choose from: 'bedroom 1', 'bedroom 2'"):
        understand("go to the bedroom", ROOMS, PLACES)
    assert understand("go to the bedroom", ["bedroom 2"], []) == [Destination("bedroom 2", True)]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*ROOMS, "go", "to", "and", ",", "not", "please", "\0", "é"])))
def test_any_words_give_known_stops_or_a_sentence(words):
    try:
        stops = understand(" ".join(words), ROOMS, [])
    except InputError:
        return
    assert "not" not in words
    assert [stop.name for stop in stops] == [word for word in words if word in ROOMS]


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="at most"):
        understand("and " * LONGEST, ROOMS, PLACES)
