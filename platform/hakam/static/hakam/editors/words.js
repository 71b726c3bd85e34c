// What the layers with a value for each word share. A value maps word ids to theirs.

export const onText = true;

/** @type {EditorModule["empty"]} */
export const empty = () => ({});

/** @type {EditorModule["accept"]} */
export const accept = (value, suggestion) => ({ ...suggestion, ...value });

/** @type {EditorModule["part"]} */
export const part = (value, { positions }) => Object.fromEntries(positions.map((id) => [id, value[id]]));

/** @type {EditorModule["settle"]} */
export const settle = (value, _point, option) => ({ ...value, ...option.value });

/** A column of one text for each word. @param {Layer} layer @param {Partial<Column> & Pick<Column, "kind">} more @returns {Column[]} */
export const plainColumn = (layer, more) => [{ title: layer.name, read: (cell) => cell ?? "", write: (_cell, text) => text || undefined, ...more }];

/** @param {string} text */
export const notListed = (text) => new RangeError(interpolate(gettext("“%(text)s” is not in the list."), { text }, true));

/** Whether each disputed word has been decided, by its id. @param {{point: Point, decided: boolean}[]} disputed */
export const decidedWords = (disputed) => new Map(disputed.map(({ point, decided }) => [Number(point.positions[0]), decided]));

/** Names that begin with what was typed, then those with a part that does. @param {Layer} layer @param {string} typed */
export function completions({ labels }, typed) {
  const [names, start] = [labels.map(({ name }) => name), typed.toLowerCase()];
  const rank = (/** @type {string} */ name) => [name === typed, name.toLowerCase() === start, name.toLowerCase().startsWith(start), name.toLowerCase().split(/[=:]/).some((each) => each.startsWith(start))].indexOf(true);
  return names.filter((name) => rank(name) >= 0).sort((a, b) => rank(a) - rank(b));
}
