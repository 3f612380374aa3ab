import pytest


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Works in an empty folder. A preset looks at the whole path of a model, so name it briefly."""
    monkeypatch.chdir(tmp_path)
    return tmp_path.relative_to(tmp_path)
