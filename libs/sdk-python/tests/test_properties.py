"""Seeded property tests of the code that reads or writes a format."""

import json
import random
from decimal import Decimal

from hookline._json import encode_json
from hookline._run_stream import EventParser
from hookline._snapshot import Snapshot

PIECES = ["a", " ", '"', "\\", "\n", "\r", "\0", "\u2028", "\x85", "谢", "🙂", "\ud800", "NaN", "-Infinity", "data:"]


def random_text(dice):
    return "".join(dice.choices(PIECES, k=dice.randrange(6)))


def random_value(dice, depth=0):
    makers = [
        lambda: random_text(dice),
        lambda: dice.choice([None, True, False, 0, 1]),
        lambda: dice.randrange(-(10**30), 10**30),
        lambda: Decimal(dice.randrange(-(10**25), 10**25)).scaleb(dice.randrange(-40, 5)),
        lambda: [random_value(dice, depth + 1) for _ in range(dice.randrange(4))],
        lambda: {random_text(dice): random_value(dice, depth + 1) for _ in range(dice.randrange(4))},
    ]
    return dice.choice(makers if depth < 4 else makers[:4])()


def test_json_keeps_every_digit_and_character_and_has_no_nan():
    dice = random.Random(1)
    for _ in range(2000):
        value = random_value(dice)
        text = encode_json([value, float("nan"), float("-inf"), Decimal("NaN")]).decode()
        assert json.loads(text, parse_float=Decimal) == [value, None, None, None]


def test_a_snapshot_gives_back_the_original_or_exactly_what_hooks_made_of_it():
    dice = random.Random(2)
    for _ in range(2000):
        value, other = random_value(dice), json.loads(encode_json(random_value(dice)))
        snapshot = Snapshot(value)
        assert snapshot.restore(json.loads(encode_json(snapshot.json))) is value
        assert json.loads(encode_json(snapshot.restore(other))) == other


def test_a_stream_gives_the_same_events_wherever_it_is_split_or_cut():
    dice = random.Random(3)
    for _ in range(500):
        events = [(b"%d" % id, "text", encode_json(random_value(dice))) for id in range(dice.randrange(5))]
        frames = [b": beat\n\nid: %b\nevent: text\ndata: %b\n\n" % (id, data) for id, _, data in events]
        newline = dice.choice([b"\n", b"\r\n"])
        frames = [frame.replace(b"\n", newline) for frame in frames]
        stream = b"".join(frames)
        ends = sorted(dice.randrange(len(stream) + 1) for _ in range(dice.randrange(1, 30)))
        parser = EventParser()
        read = [event for start, end in zip([0, *ends], ends, strict=False) for event in parser.feed(stream[start:end])]
        assert read == [event for n, event in enumerate(events, 1) if len(b"".join(frames[:n])) <= ends[-1]]
