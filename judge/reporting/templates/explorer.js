"use strict";
// Model text only ever reaches the page through textContent.
const { texts, rows } = JSON.parse(document.getElementById("data").textContent);
const [MODEL, CONDITION, CATEGORY, OUTCOME, QUESTION, REASON, PROMPT] = [0, 1, 2, 3, 4, 5, 6];
const PAGE_SIZE = 25;
const search = document.getElementById("search");
const previous = document.getElementById("previous");
const next = document.getElementById("next");
let lowered = null;
let matching = rows;
let start = 0;

function element(tag, text, parent) {
  const made = document.createElement(tag);
  made.textContent = text;
  parent.append(made);
  return made;
}

const filters = Object.entries({ model: MODEL, condition: CONDITION, category: CATEGORY, outcome: OUTCOME })
  .map(([name, column]) => {
    const label = element("label", name + " ", document.getElementById("filters"));
    const select = element("select", "", label);
    select.id = "filter-" + name;
    element("option", "all", select).value = "";
    for (const place of new Set(rows.map((row) => row[column]))) {
      element("option", texts[place] || "(none)", select).value = place;
    }
    select.addEventListener("change", applyFilters);
    return { select, column };
  });

function applyFilters() {
  const chosen = filters.filter(({ select }) => select.value !== "");
  matching = rows.filter((row) => chosen.every(({ select, column }) => row[column] === Number(select.value)));
  const wanted = search.value.toLowerCase();
  if (wanted) {
    lowered ??= texts.map((text) => text.toLowerCase());
    const found = lowered.map((text) => text.includes(wanted));
    matching = matching.filter((row) => row.slice(QUESTION).some((place) => found[place]));
  }
  show(0);
}

function show(from) {
  start = from;
  const body = document.querySelector("#replies tbody");
  body.replaceChildren();
  const page = matching.slice(start, start + PAGE_SIZE);
  for (const row of page) {
    const line = element("tr", "", body);
    line.className = "is-" + texts[row[OUTCOME]];
    const about = [OUTCOME, REASON, CONDITION, MODEL].map((column) => texts[row[column]]);
    const heading = [...about, "question " + texts[row[QUESTION]]].filter(Boolean).join("\n");
    for (const text of [heading, ...row.slice(PROMPT).map((place) => texts[place])]) {
      element("div", text, element("td", "", line));
    }
  }
  document.getElementById("count").textContent =
    page.length ? `${start + 1} to ${start + page.length} of ${matching.length}` : "no rows match";
  previous.disabled = start === 0;
  next.disabled = start + PAGE_SIZE >= matching.length;
}

search.addEventListener("input", applyFilters);
previous.addEventListener("click", () => show(start - PAGE_SIZE));
next.addEventListener("click", () => show(start + PAGE_SIZE));
show(0);
