// Messages from the page itself, above the terminal. There is at most one on each topic.

import { byId } from "page/site";

const shown = new Map();

/** `choices` gives each button's label and what it does. Any of them closes the banner. */
export function showBanner(topic, message, choices = { OK() {} }) {
  hideBanner(topic);
  const banner = element("div", { className: "banner" }, element("span", {}, message));
  for (const [label, action] of Object.entries(choices)) {
    const onclick = () => {
      hideBanner(topic);
      action();
    };
    banner.append(element("button", { onclick }, label));
  }
  shown.set(topic, banner);
  byId("banners").append(banner);
}

export function hideBanner(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
