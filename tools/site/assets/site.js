// What the pages share. Every figure arrives as text that Python formatted.
"use strict";

const site = (() => {
  const pieces = new Map();
  const received = new Map();

  // A piece is a script that calls site.receive, since a page opened from a folder can't fetch.
  function load(path) {
    if (!pieces.has(path)) {
      pieces.set(path, new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.src = path;
        script.onload = () => resolve(received.get(path));
        script.onerror = () => {
          pieces.delete(path);
          reject(new Error(`${path} could not be loaded.`));
        };
        document.head.append(script);
      }));
    }
    return pieces.get(path);
  }

  // Strings become text nodes, so nothing that a catalog or a model wrote is read as markup.
  function element(tag, attributes, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat(Infinity).filter(Boolean));
    return node;
  }

  // A form's choices, kept in the URL. A value that a control doesn't offer is ignored.
  function bind(form, show) {
    for (const [name, value] of new URLSearchParams(location.search)) {
      const control = form.elements.namedItem(name);
      const offered = !control?.options || [...control.options].some((option) => option.value === value);
      if (control && offered) control.value = value;
    }
    const choices = () => Object.fromEntries(new FormData(form));
    form.addEventListener("input", () => {
      remember(choices());
      show(choices());
    });
    form.addEventListener("submit", (event) => event.preventDefault());
    form.hidden = false;
    show(choices());
  }

  function remember(choices) {
    const query = new URLSearchParams(Object.entries(choices).filter(([, value]) => value));
    history.replaceState(null, "", `?${query}`);
  }

  return {
    load, element, bind, remember,
    receive: (path, content) => received.set(path, content),
    find: (selector) => document.querySelector(selector),
  };
})();
