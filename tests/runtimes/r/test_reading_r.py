"""Reading R scripts and documents, against R's own parser and knitr."""

import json
import subprocess

import pytest

from autograder.runtimes.r import RUNTIME
from autograder.runtimes.r.statements import statements
from autograder.runtimes.reading import read_cells, read_document
from support.helpers import ROOT, program

AWKWARD = r"""
x <- 1 +
  2
f <- function(a, b = "#")
  a %in%
    b
if (x)
  y <- 1 else
  y <- 2
for (i in 1:2) # a comment with a " and a (
  x[[i]] <- `odd ) name`
text <- r"-(a ") and a )" in it
second <- 2
)-"
g <- \(x)
  { x
    if (x) 1
    else 2 }
repeat
  break
a <- 1; b <- 2;
"it's" |>
  toupper()
1e-3 -> z
"""

STARTS = """
for (file in commandArgs(TRUE)) {
  lines <- vapply(attr(parse(file, keep.source = TRUE), "srcref"), function(place) place[1], 0)
  cat("[", toString(unique(lines)), "]\n")
}
"""


def starts(code):
    return [line + 1 for line, text in statements(code) if text.strip() and not text.lstrip().startswith("#")]


def test_statements_begin_where_r_says(tmp_path):
    (tmp_path / "awkward.R").write_text(AWKWARD)
    (tmp_path / "starts.R").write_text(STARTS)
    files = [tmp_path / "awkward.R", *ROOT.glob("autograder/**/*.R"), *ROOT.glob("solutions/*.R")]
    found = subprocess.check_output([program("Rscript"), tmp_path / "starts.R", *files], text=True)
    assert [starts(file.read_text(encoding="utf-8")) for file in files] == list(map(json.loads, found.splitlines()))


@pytest.mark.parametrize("broken", ['x <- "open', "x <- f(1,\n  2", "x <- 1)", "x <- 'it's'", "two words", "f({ 1 )"])
def test_a_syntax_error_stays_in_its_own_piece(broken):
    pieces = [text for _, text in statements(f'a <- 1\n{broken}\nb <- "two"\nc <- g(3)\n')]
    assert pieces == ["a <- 1", broken, 'b <- "two"', "c <- g(3)"]


DOCUMENT = """\
---
title: Mine
---
Some prose.

```{r setup, include=FALSE}
ran_1 <- 1
```

```{r, eval=FALSE}
skipped <- 1
```

```{r}
#| label: other
#| eval: false
skipped <- 2
```

```r
skipped <- 3
```

1. In a list:

    ```{r echo = F}
    ran_2 <- 2
    ```

> ```{R}
> ran_3 <- 3
> ```

```{bash}
skipped=4
```
"""


def test_chunks_run_as_in_knitr(tmp_path):
    (tmp_path / "work.Rmd").write_text(DOCUMENT.replace("{bash}", "{text}"))
    knit = 'invisible(knitr::knit("work.Rmd", quiet = TRUE)); cat(ls())'
    ran = subprocess.check_output([program("Rscript"), "-e", knit], cwd=tmp_path, text=True).split()
    assert [cell.source.split()[0] for cell in read_cells("work.Rmd", DOCUMENT.encode())] == ran
    prose = [cell.source for cell in read_document("work.qmd", DOCUMENT.encode()) if cell.language == "markdown"]
    assert "Some prose." in prose[0] and "skipped <- 1" in prose


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.R", "a.Rmd", "a.qmd.txt"])
def test_a_file_reads_the_same_however_it_was_saved(name, encoding):
    text = 'größe <- "5 €"\nx <- 1\n' if name == "a.R" else '```{r}\ngröße <- "5 €"\n```\n'
    assert read_cells(name, text.replace("\n", "\r\n").encode(encoding)) == read_cells(name, text.encode()) != ()


def test_a_chunk_that_is_never_closed_ends_at_the_next():
    cells = read_cells("a.Rmd", b"```{r}\na <- 1\n```{r}\nb <- 2")
    assert [(cell.place, cell.source) for cell in cells] == [
        ("the chunk at line 1", "a <- 1"),
        ("the chunk at line 3", "b <- 2"),
    ]


def test_a_quarto_document_may_be_in_python():
    assert [cell.language for cell in read_cells("a.qmd", b"```{python}\nx = 1\n```\n")] == ["python"]


def test_a_vector_that_a_loop_fills_is_no_stub():
    assert RUNTIME.stub.findall("a <- NULL\nb <- NULL\nfor (i in 1:2) b <- c(b, i)\n") == ["a"]
