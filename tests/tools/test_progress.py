from harness.progress import Progress, Tally
from tools.cli.progress import Display


def shown(now=60, **tallies):
    return Display(Progress(tallies), clock=lambda: now)


def test_a_plain_line_has_what_is_known_and_skips_what_is_finished():
    busy = Tally(1500, 400, resumed=300, errors=1, to_retry=2, retries=1, waiting=3, started=0)
    busy.spend_usd, busy.last_fault = 1.5, "HTTP 429: \x1b[31mSlow down"
    display = shown(busy=busy, unpriced=Tally(10, state="preflight"), finished=Tally(5, 5))
    assert list(display.plain_lines()) == [
        "busy: 400/1,500, 1 error, $1.50, 0:11:00 left, 1 retry, 3 waiting, 2 to try again "
        "(last: HTTP 429: \ufffd[31mSlow down)\n",
        "unpriced: 0/10, preflight\n",
    ]


def test_time_left_follows_the_recent_speed():
    tally, now = Tally(1000, started=0), 3600
    display = Display(Progress({"a": tally}), clock=lambda: now)
    for tally.done in range(1, 401):
        now += 1
        [line] = display.plain_lines()
    assert line == "a: 400/1,000, 0:10:00 left\n"


def test_bars_fit_the_terminal_and_keep_what_is_in_trouble():
    tallies = {f"model-{n}": Tally(100, 100 if n < 5 else 50, spend_usd=1) for n in range(24)}
    tallies["model-23"] = Tally(100, state="paused", waiting=1, last_fault="down " * 50)
    lines = shown(**tallies).bars(width=60, height=12).plain.splitlines()
    assert (len(lines), max(map(len, lines))) == (11, 60)
    assert lines[0].startswith("model-5 ")
    assert lines[-4].split()[::2] == ["model-23", "0/100"]
    assert lines[-2:] == ["and 16 more", "Spent $23.00 in all"]
