import numpy as np
import pandas as pd
import pytest

from support.helpers import autograder, write_files
from support.line_assignment import KEY, SOLUTION

HANDOUT = """\
# A line

```python
import pandas as pd

data = pd.read_csv("points.csv")
```

```python
mean = ...
```

```python
grader.check("q1")
```

```python
rse = ...
```

```python
grader.check("q2")
```
"""
REQUIREMENTS = "tqdm>=4  # for progress bars\ncourse-tools @ https://example.org/course-tools.zip#sha256=00\n"


@pytest.fixture(scope="session")
def line(tmp_path_factory):
    """A build of two questions, with variants and further packages."""
    folder = tmp_path_factory.mktemp("line")
    points = pd.DataFrame(np.random.default_rng(0).normal(10, 3, (60, 2)).round(2), columns=["x", "y"])
    files = {"key.py": KEY, "solution.py": SOLUTION, "handout.md": HANDOUT, "requirements.txt": REQUIREMENTS}
    source = write_files(folder / "line", files | {"points.csv": points.to_csv(index=False)})
    autograder("build", source, "--out", folder / "out", "--variants", 2)
    return folder / "out"
