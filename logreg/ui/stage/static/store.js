// The views that Python has sent, filed under the settings that they belong to.

const MOST_VIEWS = 150;
const MOST_RUNS = 3; // Whose playback frames are kept. They are twenty times a picture's size.

function put(map, key, value, most) {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value);
}

export function controlsOf(view) {
  return [...view.controls, ...Object.values(view.scene?.controls ?? {}).flat()];
}

// A setting at its default is not among the view's settings, so the controls fill those in.
export function keyOf(view, changes = {}) {
  const shown = Object.fromEntries(controlsOf(view).map(({ name, value }) => [name, value]));
  const settings = { ...view.settings, ...shown, ...changes };
  return JSON.stringify(Object.keys(settings).sort().map((name) => [name, settings[name]]));
}

export class Store {
  views = new Map();
  frames = new Map(); // By the name of the picture that they end on.

  // `known` is a picture that Python was told not to send again.
  add({ view, views, frames, packets }, known) {
    if (view.data !== this.data) {
      this.views.clear();
      this.frames.clear();
      this.data = view.data;
    }
    const pictures = [known, ...Array.from(this.views.values(), ({ picture }) => picture)];
    const find = (name) => packets.get(name) ?? pictures.find((each) => each?.name === name);
    for (const each of [...views, view]) {
      each.picture = each.scene && find(each.scene.picture);
      if (each.picture) put(this.views, keyOf(view, each.changes), each, MOST_VIEWS);
    }
    for (const [picture, name] of Object.entries(frames)) {
      put(this.frames, picture, packets.get(name), MOST_RUNS);
    }
  }

  get(view, changes) {
    return this.views.get(keyOf(view, changes));
  }
}
