// A heading sorts by its column, and then the other way round. A missing figure comes last either way.
const body = document.querySelector("tbody");
const rows = [...body.rows];
const { compare } = new Intl.Collator(undefined, { numeric: true });

for (const button of document.querySelectorAll("thead button")) {
  button.onclick = () => {
    const heading = button.parentElement;
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    document.querySelector("[aria-sort]").removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = rows.map((row) => {
      const cell = row.cells[heading.cellIndex];
      return { row, key: (cell.dataset.value ?? cell.textContent).trim() };
    });
    const order = keyed.some(({ key }) => isNaN(key)) ? compare : (a, b) => a - b;
    keyed.sort((a, b) => (a.key === "") - (b.key === "") || sign * order(a.key, b.key));
    body.replaceChildren();
    for (const { row } of keyed) body.append(row);
  };
}
