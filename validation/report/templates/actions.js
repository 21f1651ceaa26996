// The buttons, and the selection of what is printed.

async function copyText(button, text) {
  const label = [...button.childNodes];
  const isCopied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  // Where the browser withholds the clipboard, the text is selected or is in the address bar.
  button.replaceChildren(isCopied ? "Copied" : "Copy it by hand");
  button.addEventListener("blur", () => button.replaceChildren(...label), { once: true });
}

function setListedCasesOpen(isOpen) {
  for (const item of listVisibleCases()) item.open = isOpen;
  saveState(parseAddress().target);
}

// The cases to print in full. Without a selection or a filter, the page prints as it is shown.
let printSelection;
function printCases(selection) {
  printSelection = selection;
  print();
}

addEventListener("beforeprint", () => {
  const { classList } = document.body;
  const selection = printSelection ?? (classList.contains("filtered") ? listVisibleCases() : []);
  const closedCases = selection.filter((item) => !item.open);
  const isSingleCase = selection.length === 1 && listVisibleCases().length > 1;
  classList.add("printing");
  for (const item of closedCases) item.open = true;
  if (isSingleCase) selection[0].classList.add("print-target");
  addEventListener("afterprint", () => {
    for (const item of closedCases) item.open = false;
    selection[0]?.classList.remove("print-target");
    classList.remove("printing");
    printSelection = undefined;
  }, { once: true });
});

const actions = {
  "copy-code": (button) => {
    const code = button.closest(".listing").querySelector("pre");
    getSelection().selectAllChildren(code);
    copyText(button, code.textContent);
  },
  "copy-link": (button) => {
    saveState(button.closest(".case").id, true);
    copyText(button, location.href);
  },
  "expand-all": () => setListedCasesOpen(true),
  "collapse-all": () => setListedCasesOpen(false),
  "print-case": (button) => printCases([button.closest(".case")]),
  "print-listed": () => printCases(listVisibleCases()),
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-action]");
  if (button) actions[button.dataset.action](button);
});
