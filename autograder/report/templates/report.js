const section = document.getElementById("students");
const body = section.querySelector("tbody");
const rows = [...body.rows];
const [search, status] = section.querySelectorAll("input, select");
const alphabet = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const words = plain(search.value).split(/\s+/);
  for (const row of rows) {
    const text = plain(`${row.cells[0].textContent} ${row.dataset.ids}`);
    row.hidden = !words.every((word) => text.includes(word)) || !row.dataset.state.includes(status.value);
  }
  section.querySelector("output").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => (Number.isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
  const compare = heading.classList.contains("number")
    ? (a, b) => number(a) - number(b)
    : (a, b) => alphabet.compare(text(a), text(b));
  body.append(...[...rows].sort((a, b) => sign * compare(a, b)));
}

for (const heading of section.querySelectorAll("thead th")) heading.addEventListener("click", () => sortBy(heading));
section.addEventListener("input", filter);
document.getElementById("filters").hidden = false;
filter();
