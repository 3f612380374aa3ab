import pytest

from ttflat import _cli


@pytest.fixture
def run(capsys):
    """Runs a command in this process, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        found = _cli.main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert found == status, printed
        return printed

    return run


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Works in an empty folder. A preset looks at the whole path of a model, so name it briefly."""
    monkeypatch.chdir(tmp_path)
    return tmp_path.relative_to(tmp_path)
