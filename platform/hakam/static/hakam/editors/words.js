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

/** Names that begin with what was typed, then those with a part that does. @param {Layer} layer @param {string} typed */
export function completions({ labels }, typed) {
  const [names, start] = [labels.map(({ name }) => name), typed.toLowerCase()];
  const rank = (/** @type {string} */ name) => [name === typed, name.toLowerCase() === start, name.toLowerCase().startsWith(start), name.toLowerCase().split(/[=:]/).some((each) => each.startsWith(start))].indexOf(true);
  return names.filter((name) => rank(name) >= 0).sort((a, b) => rank(a) - rank(b));
}
