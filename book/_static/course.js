// A table or formula that scrolls sideways must be reachable by keyboard. The theme does only code.
function letKeyboardsScroll() {
  for (const box of document.querySelectorAll(".pst-scrollable-table-container, div.math")) {
    box.tabIndex = box.scrollWidth > box.clientWidth ? 0 : -1;
  }
}
addEventListener("load", () => {
  const sizes = new ResizeObserver(letKeyboardsScroll);
  sizes.observe(document.body);
});

// On a phone the page's contents are a drawer, which must close once you have chosen a section.
addEventListener("click", (event) => {
  event.target.closest(".bd-sidebar-secondary a")?.closest("dialog")?.close();
});
