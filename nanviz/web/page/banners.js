// Messages from the page itself, above the terminal. There is at most one on each topic.

import { byId } from "page/site";

const shown = new Map();

/** `choices` gives each button's label and what it does. Any of them closes the banner. */
export function showBanner(topic, message, choices = { OK() {} }) {
  hideBanner(topic);
  const banner = element("div", { className: "banner" });
  banner.append(element("span", { textContent: message }));
  for (const [label, action] of Object.entries(choices)) {
    const onclick = () => {
      hideBanner(topic);
      action();
    };
    banner.append(element("button", { textContent: label, onclick }));
  }
  shown.set(topic, banner);
  byId("banners").append(banner);
}

export function hideBanner(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
