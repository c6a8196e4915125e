import subprocess
import sys


def test_the_demo_ends_in_an_invitation():
    run = subprocess.run([sys.executable, "-m", "sherlock.demo"], capture_output=True, text=True, timeout=400)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "REQUEST" in run.stdout
    assert "The meeting is booked" in run.stdout
