import random

import pyte

from cutline_tui.terminal.frames import Mirror

WIDTH, HEIGHT = 40, 4
STYLES = ["", "1", "7", "4;31", "97;104", "38;5;31;48;5;41", "1;38;2;30;40;100;48;2;4;31;1", "48;2;4;31;1", "39;49"]


def frame(row, column, *runs):
    text = "".join(f"\x1b[{style}m{text}\x1b[0m" if style else text for style, text in runs)
    return f"\x1b[{row};{column}H{text}\n\x1b[2;3H"


def seen(screen):
    cells = [screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH)]
    plain_spaces = [cell.data == " " and not (cell.reverse or cell.underscore) for cell in cells]
    looks = [cell.bg if is_plain else cell for cell, is_plain in zip(cells, plain_spaces, strict=True)]
    return looks, screen.cursor.x, screen.cursor.y


def test_shortened_frames_leave_the_same_screen_and_cursor():
    generator = random.Random(0)
    whole, shortened = pyte.Screen(WIDTH, HEIGHT + 1), pyte.Screen(WIDTH, HEIGHT + 1)
    mirror = Mirror()
    for _ in range(600):
        words = generator.choices(["aaa", "aab", "   ", "─●─", "猫a"], weights=[9, 9, 9, 9, 1], k=8)
        runs = [(generator.choice(STYLES), word) for word in words]
        drawn = frame(generator.randint(2, HEIGHT), generator.choice([1, 4, 7]), *runs)
        pyte.Stream(whole).feed(drawn)
        pyte.Stream(shortened).feed(mirror.shorten(drawn))
        assert seen(shortened) == seen(whole)


def test_only_what_changed_is_sent():
    mirror = Mirror()
    mirror.shorten(frame(2, 1, ("31", "recall " * 5), ("1", "0.81")))
    assert mirror.shorten(frame(2, 1, ("31", "recall " * 5), ("1", "0.84"))) == "\x1b[2;39H\x1b[0;1m4\x1b[2;3H\x1b[0m"


def test_a_repaint_trusts_nothing_that_was_on_the_screen():
    mirror = Mirror()
    repaint = frame(1, 1, ("", "cutline")) + frame(2, 1, ("", "recall"))
    mirror.shorten(repaint)
    assert "recall" in mirror.shorten(repaint)
