"""Whose a file is, and which attempt counts. All names are generated."""

import pickle

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.bundle.format import read_bundle
from autograder.files import zip_bytes
from autograder.lms.attempts import Attempt, HandIn, latest
from autograder.lms.find_submissions import find_attempts
from autograder.submissions.file_tree import walk
from support.classes import ONE, TWO, encoded
from support.helpers import write_files


@pytest.fixture(scope="module")
def bundle(build):
    return read_bundle(build / "autograder.zip")


def found(bundle, folder, *names):
    return latest(find_attempts([folder / name for name in names], bundle))


def download(folder, files, name="submissions.zip"):
    return write_files(folder, {name: zip_bytes(encoded(files))}) / name


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["hw_1_1001_a.ipynb", "hw_1_1002_b.ipynb"], ["hw_1_1001_a", "hw_1_1002_b"]),
        (["a_2025_10_18.ipynb", "b_2025_10_18.ipynb"], ["a_2025_10_18", "b_2025_10_18"]),
        (["a_1_11_hw_2025_10_18T09_10_11_123456.py", "b_2_12_hw_2025_10_18.py"], ["a", "b"]),  # as Otter names exports
        (["hw_2025_10_18T09_10_11_123456.py"], ["hw_2025_10_18T09_10_11_123456"]),
        (["a_1_2_x.ipynb", "b_1_3_x.ipynb"], ["a_1_2_x", "b_1_3_x"]),
        (["a/hw_1_2_x.ipynb", "b/hw_1_2_x.ipynb"], ["a", "b"]),
        (["hw_a_saved_2025-05-18-09-00-00_x.ipynb"], ["hw_a_saved_2025-05-18-09-00-00_x"]),
        (["LATE_anon_Ab1c2_7_x.ipynb", "anon_12345_8_x.ipynb", "c_3_link.html"], ["anon_12345", "anon_Ab1c2", "c"]),
        (["A/a_1_11_x.py", "A/b_2_12_x.py", "B/c_d_3_13_x.py", "B/a_1_14_x.py"], ["a", "b", "c_d"]),
    ],
)
def test_only_a_platforms_names_are_read_as_such(bundle, tmp_path, names, students):
    write_files(tmp_path / "class", dict.fromkeys(names, TWO))
    assert [submission.student for submission in found(bundle, tmp_path, "class")] == students


def test_a_submission_can_go_to_another_process(bundle, tmp_path):
    files = {"a_1_11_w.zip": zip_bytes(encoded({"w/hw.ipynb": TWO})), "a_1_12_tools-1.py": b"", "a_1_13_b.py": b"b"}
    (submission,) = found(bundle, write_files(tmp_path, {"all.zip": zip_bytes(files)}), "all.zip")
    entry = pickle.loads(pickle.dumps(submission)).entry
    read = {str(path): file.read() for path, file in walk(entry).items()}
    assert read == {"w.zip/w/hw.ipynb": TWO.encode(), "tools.py": b"", "b.py": b"b"}


# By platform, what stands before a file's own name, and the key of its student.
LABELS = {
    "Canvas": ("student{n}_10{n}_9{n}0{file}_", "Canvas:10{n}"),
    "Moodle, flat": ("Generated Student{n}_10{n}_assignsubmission_file_", "Moodle:10{n}"),
    "Moodle": ("Generated Student{n}_10{n}_assignsubmission_file/", "Moodle:10{n}"),
    "Blackboard": ("HW 1_login{n}_attempt_2025-05-18-09-00-0{n}_", "Blackboard:login{n}"),
    "Brightspace, flat": ("10{n}-55 - Generated Student{n} - May 18, 2025 90{n} AM - ", "Brightspace:10{n}"),
    "Brightspace": ("10{n}-55 - Generated Student{n} - May 18, 2025 90{n} AM/", "Brightspace:10{n}"),
}
PIECES = [label.format(n=3, file=0).replace("/", "\\") for label, _ in LABELS.values()]
PIECES += [
    "x_login3_attempt_2025-05-18-12-24-00",
    "attempt_2025-05-18-12-24-00_",
    "_",
    "7_",
    "LATE_",
    "anon_abcde_1_",
    "\n",
]
CHOSEN = st.builds(
    lambda pieces, end: "".join(pieces) + end,
    st.lists(st.sampled_from(PIECES), max_size=3),
    st.sampled_from(["hw.py", "_hw.ipynb", ".txt", "submission_metadata.yml", "text.html", "index.html"]),
)


@pytest.mark.parametrize("layout", LABELS)
@settings(max_examples=60)
@given(st.lists(st.lists(CHOSEN, min_size=1, max_size=4), min_size=1, max_size=3))
@example([["x_login3_attempt_2025-05-18-12-24-00_hw.py"], ["hw.py"], ["hw.py"]])
@example([["a.ipynb", "b.ipynb"]])
def test_a_name_that_a_student_chooses_decides_neither_platform_nor_owner(bundle, tmp_path_factory, layout, chosen):
    label, key = LABELS[layout]
    if not label.endswith("/"):  # in a flat download the platform replaces a backslash
        chosen = [[name.replace("\\", "_") for name in names] for names in chosen]
    chosen = [[f"f{name}" if name[0] == "." else name for name in names] for names in chosen]
    files = {
        label.format(n=n, file=file) + name: f"# {key.format(n=n)}"
        for n, names in enumerate(chosen, 1)
        for file, name in enumerate(names)
    }
    submissions = latest(find_attempts([download(tmp_path_factory.mktemp("names"), files)], bundle))
    assert sorted(one.key for one in submissions) == [key.format(n=n + 1) for n in range(len(chosen))]
    assert all({file.read().decode() for file in walk(one.entry).values()} == {f"# {one.key}"} for one in submissions)


@pytest.mark.parametrize("listed", [False, True], ids=["a folder", "listed by the shell"])
@pytest.mark.parametrize("inside", ["x_b_attempt_2025-05-18-12-24-00_hw.py", "B_2_assignsubmission_file/hw.py"])
def test_what_is_in_a_students_own_folder_is_theirs(bundle, tmp_path, inside, listed):
    write_files(tmp_path / "class", {f"a/{inside}": ONE, "b/hw.ipynb": TWO, "c/hw.ipynb": TWO})
    submissions = found(bundle, tmp_path, *(["class/a", "class/b", "class/c"] if listed else ["class"]))
    assert [(one.key, len(one.reasons)) for one in submissions] == [("a", 1), ("b", 0), ("c", 0)]


@pytest.mark.parametrize("name", ["x_b_attempt_2025-05-18-12-24-00_hw.py", "submission_metadata.yml"])
def test_one_plain_file_makes_no_download(bundle, tmp_path, name):
    write_files(tmp_path / "class", {name: ONE, "b.ipynb": TWO})
    assert [one.platform for one in found(bundle, tmp_path, "class")] == ["", ""]


def test_a_name_on_canvas_that_holds_anothers_id_holds_that_grade(bundle, tmp_path):
    files = {
        "x_102_99999_101_9001_hw.py": ONE,
        "b_102_9002_hw.py": TWO,
        "c_103_9003_hw.py": TWO,
        "d_104_9004_hw.py": TWO,
    }
    held = [one for one in latest(find_attempts([download(tmp_path, files)], bundle)) if one.reasons]
    assert [one.key for one in held] == ["Canvas:102"] and "several names (b, x)" in held[0].reasons[0].text


# Three students, of whom the first hands in twice. A name alone does not tell Blackboard's and Brightspace's ids.
ATTEMPTS = {
    "Canvas": ["a_101_9001_hw.py", "a_LATE_101_9009_final.py", "b_102_9002_hw.py", "c_103_9003_hw.py"],
    "Blackboard": [
        f"HW_1_{login}_attempt_2025-05-{day}-09-00-00_hw.py"
        for login, day in [("a_1", 17), ("a_1", 19), ("b_1", 18), ("c", 18)]
    ],
    "Brightspace": [
        f"55-{number} - Student {number} - May {day}, 2025 900 AM/hw.py"
        for number, day in [(1, 17), (1, 19), (2, 18), (3, 18)]
    ],
}


@pytest.mark.parametrize("platform", ATTEMPTS)
@settings(max_examples=20)
@given(st.permutations(range(4)), st.integers(0, 2), st.integers(0, 2))
def test_any_order_and_batching_gives_the_same_class(bundle, tmp_path_factory, platform, order, second, third):
    """Each download has one attempt of the first student, as on Canvas. The hand-ins pass through their stored form."""
    batches = [[0], [1], [], []]
    batches[second].append(2)
    batches[third + 1].append(3)
    attempts = []
    for batch in filter(None, (batches[index] for index in order)):
        files = {ATTEMPTS[platform][index]: f"# {index}" for index in batch}
        for one in find_attempts([download(tmp_path_factory.mktemp("batch"), files)], bundle):
            attempts.append(Attempt(msgspec.json.decode(msgspec.json.encode(one.hand_in), type=HandIn), one.entry))
    ids = {"Canvas": ["101", "102", "103"], "Blackboard": ["a_1", "b_1", "c"], "Brightspace": ["1", "2", "3"]}[platform]
    marked = [(one.key, [f.read() for f in walk(one.entry).values()], one.reasons) for one in latest(attempts)]
    assert marked == [(f"{platform}:{own}", [b"# %d" % index], ()) for index, own in enumerate(ids, 1)]


def test_where_the_platform_tells_no_order_the_later_command_wins_and_one_command_asks(bundle, tmp_path):
    old, new = (download(tmp_path, {"A_1_assignsubmission_file/hw.py": n}, f"{n}.zip") for n in ("old", "new"))
    (one,) = latest([*find_attempts([old], bundle), *find_attempts([new], bundle)])
    assert ([file.read() for file in walk(one.entry).values()], one.attempts, one.reasons) == ([b"new"], (0, 1), ())
    assert "no telling which is the last" in latest(find_attempts([old, new], bundle))[0].reasons[0].text


def test_a_late_file_beside_the_download_is_its_students(bundle, tmp_path):
    download(tmp_path, {"a_101_9001_hw.py": ONE, "b_102_9002_hw.py": ONE})
    write_files(tmp_path, {"a_LATE_101_9005_hw-1.py": TWO})
    submissions = found(bundle, tmp_path, "submissions.zip", "a_LATE_101_9005_hw-1.py")
    assert [(one.key, one.late) for one in submissions] == [("Canvas:101", True), ("Canvas:102", False)]
