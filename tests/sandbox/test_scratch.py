from autograder.sandbox.scratch import fill


def test_a_name_that_the_system_refuses_costs_only_that_file(tmp_path):
    """As Windows refuses `why?.txt`, every system refuses a name of 300 letters."""
    fill(tmp_path / "work", {"x" * 300: b"", "a": b"1", "a/b": b"", "data.csv": b"2"})
    assert {path.name: path.read_bytes() for path in (tmp_path / "work").iterdir()} == {"a": b"1", "data.csv": b"2"}
