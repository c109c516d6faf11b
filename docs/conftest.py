import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """The manual's examples write files."""
    monkeypatch.chdir(tmp_path)
