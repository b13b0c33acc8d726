// Scroll the list, and not the page, until the chosen entry is in sight.
setTimeout(() => {
  const list = document.querySelector(".st-key-index-list");
  const row = list?.querySelector("input:checked")?.closest("label");
  if (!row) return;
  const frame = list.getBoundingClientRect(), box = row.getBoundingClientRect();
  if (box.top < frame.top || box.bottom > frame.bottom) {
    list.scrollTop += box.top - frame.top - frame.height / 2;
  }
}, 300);
