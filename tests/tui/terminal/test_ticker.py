import os
import sys
import time

from tests.terminal import CUTLINE, Terminal

SLOW_REPORT = """
import cutline.study.decision as decision
from cutline_tui.cli import main
decide = decision.decide
decision.decide = lambda study: (open("go").read(), decide(study))[1]
main()
"""


def test_a_slow_report_says_what_it_is_doing_and_then_wipes_that():
    os.mkfifo("go")
    with Terminal([sys.executable, "-c", SLOW_REPORT, "report", "-o", "out.json"]) as terminal:
        terminal.wait_for("Working out the results")
        open("go", "w").close()
        assert terminal.finish()[0] == 0
        assert terminal.text.strip() == ""


def test_the_terminal_is_left_to_the_writer_of_a_pipe():
    os.mkfifo("slow")
    with Terminal([*CUTLINE, "report", "slow", "-o", "out.json"]) as terminal:
        with open("slow", "w") as pipe:
            time.sleep(1.2)
            pipe.write("label,score\n0,0.2\n1,0.9\n")
        assert terminal.finish()[0] == 0
        assert terminal.written == b""
