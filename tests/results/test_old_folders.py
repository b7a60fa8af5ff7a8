"""Results folders of release 0.2.0 open with every mark and comment. The files in `formats/results-1` are frozen."""

import shutil

from support.helpers import ROOT, Results, autograder

FROZEN = ROOT / "tests/formats/results-1"
COMMENTS = {
    "drawn": "Bars, not points.",
    "wrote": "That is the median.",
    "both": "Too short.",
    "printed": "Marked from the PDF.",
}


def test_a_folder_of_format_1_gives_the_same_grades(tmp_path):
    out = shutil.copytree(FROZEN / "results", tmp_path / "results")
    autograder("grade", FROZEN / "bundle", FROZEN / "class", "--out", out)
    assert (out / "grades.csv").read_text() == (FROZEN / "results/grades.csv").read_text()
    for student, comment in COMMENTS.items():
        assert comment in Results(out).feedback(student)
