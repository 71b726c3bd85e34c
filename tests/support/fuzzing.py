"""Files that are nearly right. HAKAM_TEST_EFFORT multiplies their number."""

import json
import os
import random
import re
import zipfile
from io import BytesIO

ROUNDS = 12 * int(os.environ.get("HAKAM_TEST_EFFORT", 1))

_WORDS = [
    "",
    "0",
    "-1",
    "1-2",
    "2.1",
    "99",
    "9" * 30,
    "9" * 5000,
    "1e999",
    "NaN",
    "²",
    "٣",
    "_",
    "*",
    "(0",
    "0)",
    "B-",
    "I-X",
]
_MARKS = [
    "\0",
    "\t",
    "\n",
    "\n\n",
    "\r",
    '"',
    ",",
    ";",
    "|",
    "=",
    "#",
    " ",
    "\ufeff",
    "\u2028",
    "\\ud800",
    "😀",
    "[" * 2000,
]
_VALUES = [
    None,
    True,
    -1,
    0,
    2**70,
    0.5,
    "",
    "x",
    "\0",
    [],
    {},
    [[]],
    [None],
    [{}],
    {"a": None},
    [1, "a"],
    [[0, 99, "X"]],
]


def _text(content, dice):
    parts = re.findall(rb"\w+|\W", content) or [b""]
    at, lines = dice.randrange(len(parts)), content.splitlines(True) or [b""]
    match dice.randrange(8):
        case 0:
            return content[: dice.randrange(len(content) + 1)]
        case 1:
            lines.insert(dice.randrange(len(lines)), dice.choice(lines))
            return b"".join(lines)
        case 2:
            del lines[dice.randrange(len(lines))]
            return b"".join(lines)
        case 3:
            parts[at] = dice.randbytes(dice.randrange(3))
        case 4:
            parts[at] = dice.choice(parts)
        case 5:
            parts.insert(at, dice.choice(_MARKS).encode())
        case _:
            words = [index for index, each in enumerate(parts) if each.isalnum()]
            parts[dice.choice(words or [at])] = dice.choice(_WORDS).encode()
    return b"".join(parts)


def _value(value, dice):
    if isinstance(value, dict | list) and value and dice.random() < 0.85:
        key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if dice.random() < 0.1:
            del value[key]
        else:
            value[key] = _value(value[key], dice)
        return value
    return json.loads(json.dumps(dice.choice(_VALUES)))


def mutated(content, dice):
    """Inside a ZIP or JSON it mostly keeps the wrapping whole, to get past the first check."""
    if content.startswith(b"PK") and dice.random() < 0.8:
        with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(out := BytesIO(), "w") as new:
            chosen = dice.choice(old.namelist())
            for name in old.namelist():
                new.writestr(name, mutated(old.read(name), dice) if name == chosen else old.read(name))
        return out.getvalue()
    if content.startswith((b"{", b"[")) and dice.random() < 0.7:
        whole = [content] if content.startswith((b"[\n", b"{\n")) else content.splitlines()
        return "\n".join(map(json.dumps, _value(list(map(json.loads, whole)), dice) or [0])).encode()
    for _change in range(dice.randint(1, 3)):
        content = _text(content, dice)
    return content


def near(content):
    dice = random.Random(0)
    yield from (b"", dice.randbytes(300))
    for _round in range(ROUNDS):
        try:
            yield mutated(content, dice)
        except TypeError:  # the list of records was itself replaced
            continue
