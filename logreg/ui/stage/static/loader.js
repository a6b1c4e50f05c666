// Fetches the stage's modules, its style and plotly.js side by side, once for a page.

let loading;

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
  });
}

function loadAll(plotlyUrl, modules) {
  const beside = (name) => new URL(name, import.meta.url).href;
  // Left to themselves, imports would cost a round trip for each level.
  for (const name of modules) load("link", { rel: "modulepreload", href: beside(name) }).catch(() => {});
  const style = load("link", { rel: "stylesheet", href: beside("stage.css") });
  return Promise.all([import(beside("stage.js")), load("script", { src: plotlyUrl }), style]);
}

export async function render(component, plotlyUrl, modules) {
  loading ??= loadAll(plotlyUrl, modules).catch(() => {
    loading = null;
    throw new Error("The charts could not be loaded. Reload the page.");
  });
  const [stage] = await loading;
  return stage.render(component);
}
