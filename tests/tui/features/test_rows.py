import re

import numpy as np
import polars as pl

from tests.data import predictions, saved
from tests.tui.driving import P, Y, opened


async def test_rows_are_listed_read_and_exported():
    notes = [f"=cmd|{i} [red]x[/] \x1b]52;c;eA==\x07 " + "word " * 40 + "end" for i in range(300)]
    async with opened(saved("p.csv", {"note": notes, "label": Y, "score": P})) as app:
        await app.press("3", "down")
        missed = sorted(np.flatnonzero((Y == 1) & (P < 0.5)), key=lambda i: P[i])
        assert re.search(rf"▸ line {missed[1] + 2} .*=cmd\|{missed[1]} \[red\]", app.text)
        await app.press("enter")
        assert re.search(r"\bend\b", app.text)
        assert "\x1b" not in app.text
        await app.press("escape", "e", "enter")
        exported = pl.read_csv("rows.csv")
        assert exported["score"].to_list() == P[missed].tolist()
        assert exported["note"].str.starts_with("'=").all()
        await app.answer("e", "p.csv")
        assert "is an input" in app.text
        saved("p.csv", {"label": Y, "score": P})
        await app.press("escape", "1")
        await app.press("3")
        assert "has changed" in app.text


async def test_scrolling_reads_more_rows_and_another_model_starts_at_the_top():
    truth, scores = predictions(5000, digits=6)
    async with opened(saved("p.csv", {"label": truth, "score_a": scores, "score_b": scores[::-1]})) as app:
        await app.press("3")
        await app.press(*["down"] * 150)
        missed = sorted(np.flatnonzero((truth == 1) & (scores < 0.5)), key=lambda row: scores[row])
        assert f"▸ line {missed[150] + 2:,} " in app.text
        await app.press("m")
        assert " 1 of " in app.text


async def test_the_costliest_rows_can_come_first():
    amounts = np.arange(300) * 7 % 301
    async with opened(
        saved("p.csv", {"label": Y, "score": P, "amount": amounts}), cost_fp="1", cost_fn="amount"
    ) as app:
        await app.press("3", "s", "s")
        costliest = max(np.flatnonzero((Y == 1) & (P < 0.5)), key=lambda row: amounts[row])
        assert f"▸ line {costliest + 2} " in app.text


async def test_the_score_is_shown_once():
    async with opened(saved("p.csv", {"label": Y, "score": P, "id": range(300)})) as app:
        await app.press("3")
        assert re.search(r"place +score +id +label +│", app.text)
        assert "more column" not in app.text


async def test_the_rows_in_review_are_a_list_of_their_own():
    async with opened(sample="fraud", review=("0.1",)) as app:
        await app.press("3", *"ffff")
        size = int(app.view.decision.band(0).size)
        assert "In review" in app.text
        assert f" review {size}\n" in app.text
        assert f"1 of {size} " in app.text
