import io
import json
from contextlib import redirect_stderr, redirect_stdout

from eigenlens.cli.main import main


def run_command(*words):
    """The exit status, standard output and standard error of `eigenlens WORDS`."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main([str(word) for word in words])
    return status, out.getvalue(), err.getvalue()


def json_of(*words):
    status, out, err = run_command(*words, "--json")
    assert status == 0, err
    return json.loads(out)


def refusal_of(*words):
    status, out, err = run_command(*words)
    assert (status, out) == (2, "")
    assert len(err.splitlines()) == 1, err
    return err
