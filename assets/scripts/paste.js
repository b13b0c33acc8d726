// A box for pasted numbers. Streamlit's own sends its text with every later request, and a text
// that is too long for the connection would close it.

const FORM = `<form class="dl-paste">
  <label>One row per point, or one list of numbers<textarea rows="9" wrap="off"></textarea></label>
  <p class="dl-notice" role="status" hidden></p>
  <button>Use these</button>
</form>`;

export default function ({ data, parentElement, setTriggerValue }) {
  // The text outlives the closed box, so that a slip in it can be corrected.
  if (window.dlPaste?.forgotten !== data.forgotten) window.dlPaste = { ...data, text: "" };
  if (!parentElement.querySelector("form")) parentElement.insertAdjacentHTML("beforeend", FORM);
  const form = parentElement.querySelector("form");
  const box = form.querySelector("textarea"), notice = form.querySelector("p");

  const refuses = (text) => {
    const isLong = new Blob([text]).size > data.limit;
    notice.hidden = !isLong;
    notice.textContent = `That is over ${data.limit / 1e6} MB, which is too much to paste. `
      + "Save it as a file, and upload that.";
    return isLong;
  };
  box.value = window.dlPaste.text;
  box.oninput = () => { window.dlPaste.text = refuses(box.value) ? "" : box.value; };
  box.onpaste = (event) => {
    if (refuses(event.clipboardData.getData("text"))) event.preventDefault();
  };
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!box.value.trim()) box.focus();
    else if (!refuses(box.value)) setTriggerValue("text", box.value);
  };
}
