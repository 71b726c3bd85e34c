// A text for each word, such as its lemma, as a column of the table.

export { accept, empty, onText, part, settle } from "./words.js";

export const paletted = () => false;

/** @type {EditorModule["keys"]} */
export const keys = () => [["=", gettext("Copy the word into a text cell")]];

/** @type {Columns} */
export const columns = (layer) => [{ title: layer.name, kind: "text", copiesWord: true, read: (cell) => cell ?? "", write: (_cell, text) => text || undefined }];
