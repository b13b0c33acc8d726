// A view's summary, caveats and notes, which follow a held control.

import { component, element, holdHeight } from "./parts.js";
import * as player from "./player.js";

export default component((parent) => {
  const box = element(parent, "div", "dl-words");
  let written;
  return {
    update() {
      const { words } = player.sceneFor(this) ?? this.given;
      holdHeight(box, player.isHeld());
      box.classList.toggle("dl-outdated", player.isWaiting());
      if (written === (written = JSON.stringify(words))) return;
      box.replaceChildren();
      for (const [style, textContent] of words) element(box, "p", `dl-${style}`, { textContent });
    },
  };
});
