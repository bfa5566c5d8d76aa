// What `nanviz site` wrote into this page, and what kind of place the page finds itself in.

export const site = JSON.parse(document.getElementById("site").textContent);
export const isEmbedded = window.top !== window;
export const isTouch = matchMedia("(pointer: coarse)").matches;

export const byId = (id) => document.getElementById(id);
