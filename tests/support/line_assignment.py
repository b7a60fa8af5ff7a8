"""The sources of a minimal assignment."""

KEY = """\
from autograder import *

@regression
def fit(data):
    return ols("y ~ x", data)

rse = fit.rse(points=2)

@number()
def mean(data):
    return data.y.mean()
"""
HANDOUT = """\
# A line

```python
rse = ...
mean = ...
```

```python
grader.check("q1")
```
"""
SOLUTION = """\
import pandas as pd, statsmodels.formula.api as smf
data = pd.read_csv("points.csv")
rse = smf.ols("y ~ x", data).fit().scale ** 0.5
mean = data.y.mean()
"""
