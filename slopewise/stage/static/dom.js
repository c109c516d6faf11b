/**
 * Make an element. A string among its children is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A legend's mark.
 * @param {import("./payload.js").Key} key
 */
export function swatch({ shape, colour, dash }) {
  const mark = element("i", {
    "data-shape": dash ? "patterned" : shape,
    style: `color: ${colour}`,
  });
  let end = 0;
  const stops = dash.split(",").map((length, index) => {
    end += Number.parseFloat(length);
    return `${index % 2 ? "transparent" : "currentColor"} 0 ${end}px`;
  });
  if (dash) mark.style.background = `repeating-linear-gradient(90deg, ${stops})`;
  return mark;
}
