// Gives TensorBoard 2.1's trace viewer the parts of Shadow DOM v0 that Chromium has since dropped.

Element.prototype.createShadowRoot = function () {
  let root;
  try {
    root = this.attachShadow({ mode: "open" });
  } catch {
    // Only some element names can have a shadow root today.
    root = this.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
    Object.defineProperty(this, "shadowRoot", { value: root });
  }
  root.appendChild = (child) => {
    Node.prototype.appendChild.call(root, child);
    for (const content of root.querySelectorAll("content")) {
      content.replaceWith(document.createElement("slot"));
    }
    return child;
  };
  return root;
};

Object.defineProperty(Event.prototype, "path", {
  get() {
    return this.composedPath();
  },
});

document.head.appendChild(document.createElement("style")).textContent = `
  track-view-container { display: flex; flex: 1 1 auto; min-width: 0; min-height: 0; overflow-x: hidden }
  track-view-container > * { flex: 1 1 auto; min-width: 0 }`;
