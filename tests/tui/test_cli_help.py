import re

import pytest

from cutline.base.options import Topic, topics
from cutline_tui.cli import run_command


@pytest.mark.parametrize(("command", "title", "own"), [([], "Screen", "--theme"), (["report"], "Output", "--require")])
def test_every_option_is_under_its_topic(command, title, own, capsys):
    assert run_command([*command, "--help"]) == 0
    boxes = dict(re.findall(r"╭─ (.*?) ─(.*?)╰", capsys.readouterr().out, re.DOTALL))
    for name, topic in topics().items():
        assert f"│ --{name.replace('_', '-')} " in boxes[topic.value]
    everyday, second = [heading for heading in boxes if heading not in ("Commands", "Arguments")][:2]
    assert everyday == Topic.EVERYDAY.value
    assert second.startswith(title)
    assert own in boxes[second]
