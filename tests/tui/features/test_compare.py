from tests.data import saved
from tests.tui.driving import P, Y, opened


async def test_each_model_has_its_own_threshold():
    async with opened(sample="fraud") as app:
        await app.press("5", "m", "pageup")
        assert app.view.decision.rules[0].threshold == 0.5 < app.view.decision.rules[1].threshold
        await app.answer("b", "max recall where fpr <= 1%")
        assert "DeLong, paired" in app.text
        first, second = app.view.decision.rules
        assert (first.threshold, second.threshold) == (0.5, app.view.model.choose(app.view.goal).threshold)


async def test_a_marker_that_points_the_other_way_can_be_added_and_stays_so():
    file = saved("p.csv", {"label": Y, "score": P, "albumin": (40 - 9 * P).round(1)})
    async with opened(file) as app:
        await app.press("5", "f", *"low", "enter")
        for keys in ([], ["r"], ["c", "enter", "enter", "enter"]):
            await app.press(*keys)
            assert [rule.operator for rule in app.view.decision.rules] == [">=", "<="]
        assert "≥ 0.5" in app.text
        assert "≤ 3" in app.text


async def test_it_says_what_paired_two_files():
    first = saved("a.csv", {"id": range(300), "label": Y, "score": P})
    second = saved("b.csv", {"id": range(299, -1, -1), "label": Y[::-1], "score": P})
    async with opened(first, second) as app:
        await app.press("5")
        assert 'Of 300 rows paired by "id", only A' in app.text


async def test_the_verdict_comes_first_in_words_and_the_method_is_whole():
    columns = {"who": [row // 3 for row in range(300)], "label": Y, "a": P, "b": P[::-1], "c": P.round(2)}
    file = saved("p.csv", columns)
    for scores, words in ((("b", "a"), "B ranks better than A"), (("a", "c"), "No difference beyond noise")):
        async with opened(file, score=scores, cluster="who") as app:
            await app.press("5")
            assert f"\n {words}" in app.text
            assert "DeLong, paired, clustered: z" in app.text
