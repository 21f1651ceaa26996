// Keeps the address, of the form #target?search=words&verdict=name, in step with the page.
// Each history entry also holds the IDs of the open cases, so that Back restores all of them.

const searchInput = document.getElementById("search");
const verdictSelect = document.getElementById("verdict");
const cases = [...document.querySelectorAll(".case")];
const initialOpenIds = listOpenIds();
const searchTexts = new Map();
let isTyping = false;

function listOpenIds() {
  return cases.filter((item) => item.open).map((item) => item.id);
}

function listVisibleCases() {
  return cases.filter((item) => !item.hidden);
}

function parseAddress() {
  const [encodedTarget, ...query] = location.hash.slice(1).split("?");
  const parameters = new URLSearchParams(query.join("?"));
  let target = encodedTarget;
  try {
    target = decodeURIComponent(encodedTarget);
  } catch {
    // A stray percent sign is literal text.
  }
  return { target, search: parameters.get("search") ?? "", verdict: parameters.get("verdict") ?? "" };
}

function formatAddress(target) {
  const filters = [["search", searchInput.value], ["verdict", verdictSelect.value]].filter(([, value]) => value);
  const query = filters.length ? `?${new URLSearchParams(filters)}` : "";
  return `${location.href.split("#")[0]}#${encodeURI(target)}${query}`;
}

function normalizeText(text) {
  return text.toLowerCase().replace(/\s+/g, " ");
}

function getSearchText(item) {
  if (!searchTexts.has(item)) {
    const elements = [item.parentElement.querySelector("h3"), ...item.querySelectorAll("[data-search]")];
    searchTexts.set(item, normalizeText(elements.map((element) => element.textContent).join(" ")));
  }
  return searchTexts.get(item);
}

function filterCases() {
  const search = searchInput.value.trim();
  const verdict = verdictSelect.value;
  // Quotation marks at the start of a word enclose a phrase. Elsewhere they are part of the code.
  const terms = [...normalizeText(search).matchAll(/"([^"]+)"(?!\S)|\S+/g)].map((match) => match[1] ?? match[0]);
  for (const item of cases) {
    const hasVerdict = !verdict || item.dataset.verdict === verdict;
    item.hidden = !(hasVerdict && terms.every((term) => getSearchText(item).includes(term)));
  }
  for (const section of document.querySelectorAll(".method")) {
    section.hidden = !section.querySelector(".case:not([hidden])");
  }
  const count = listVisibleCases().length;
  const conditions = [verdict && `with the verdict “${verdict}”`, search && `for the search “${search}”`].filter(Boolean);
  const subject = count ? `${count} of ${cases.length} cases` : "No cases";
  document.getElementById("result-count").textContent =
    conditions.length ? `${subject} ${conditions.join(" ")}.` : `${cases.length} cases.`;
  document.getElementById("no-results").hidden = count > 0;
  document.body.classList.toggle("filtered", conditions.length > 0);
  scheduleLayout();
}

// The target is `preferredId` if that case is open and listed, or else another such case.
function saveState(preferredId, replacesEntry = false) {
  const ids = listVisibleCases().filter((item) => item.open).map((item) => item.id);
  const target = ids.includes(preferredId) ? preferredId : ids.length === 1 ? ids[0] : "cases";
  document.getElementById("link-status").hidden = true;
  history[replacesEntry ? "replaceState" : "pushState"]({ openIds: listOpenIds() }, "", formatAddress(target));
  isTyping = false;
}

function restoreState() {
  const { target, search, verdict } = parseAddress();
  const element = document.getElementById(target);
  const isCase = cases.includes(element);
  searchInput.value = search;
  verdictSelect.selectedIndex = Math.max(0, [...verdictSelect.options].findIndex((option) => option.value === verdict));
  filterCases();
  if (element?.closest(".case[hidden], .method[hidden]")) {
    searchInput.value = verdictSelect.value = "";
    filterCases();
  }
  const openIds = history.state?.openIds ?? (isCase ? [target] : initialOpenIds);
  for (const item of cases) item.open = openIds.includes(item.id);
  const problems = [
    target && !element && `This report has no case or section “${target}”.`,
    verdict && ![...verdictSelect.options].some((option) => option.value === verdict) && `No case has the verdict “${verdict}”, so all are listed.`,
  ].filter(Boolean);
  const status = document.getElementById("link-status");
  status.textContent = problems.join(" ");
  status.hidden = !problems.length;
  isTyping = false;
  // The browser restores the scroll position of an entry that has been visited.
  if (history.state) return;
  history.replaceState({ openIds }, "");
  fitTables(document);
  (problems.length ? status : element)?.scrollIntoView();
}

// One history entry covers a run of keystrokes.
searchInput.addEventListener("input", () => {
  filterCases();
  saveState(parseAddress().target, isTyping);
  isTyping = true;
});
verdictSelect.addEventListener("change", () => {
  filterCases();
  saveState(parseAddress().target);
});
document.addEventListener("click", (event) => {
  const item = event.target.closest(".case > summary")?.parentElement;
  if (!item) return;
  event.preventDefault();
  item.open = !item.open;
  saveState(item.open ? item.id : parseAddress().target);
});
// The browser's own search also opens a case, without a click.
document.addEventListener("toggle", ({ target }) => {
  const isUnsaved = target.matches(".case[open]") && !history.state?.openIds.includes(target.id);
  if (isUnsaved && !document.body.classList.contains("printing")) saveState(target.id);
}, true);
addEventListener("popstate", restoreState);
restoreState();
