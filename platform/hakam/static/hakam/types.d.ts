// What the server sends, and what an editor module provides. Offsets are code points, end exclusive.

declare function gettext(message: string): string;
declare function ngettext(one: string, many: string, count: number): string;
declare function interpolate(format: string, values: object, named: true): string;

type Extent = [start: number, end: number];
type Answer = Record<string, any>;

interface Label { name: string; description: string; colour: string; key: string; note: string }
interface Layer { name: string; labels: Label[]; options: string[]; wording: Record<string, string>; editor: string }
interface Setup { project: string; member: number; language: string; csrf: string; done: number; tasks: Record<string, Layer[]> }
interface Token { id: number; form: string; start: number; end: number }
interface Item { id: number; name: string; text: string; edition: number; tokens: Token[]; others: { id: string; form: string }[]; units?: { id: string; text: string }[]; group?: string }
interface Mark { label: string; extent: Extent | null }
type Context = Record<string, Mark[]>;
interface Lesson { answer: Answer; explanation: string; differences: { layer: string; words: string; yours: string; right: string }[] }
interface Assignment { id: number; task: string; state: string; revision: number; answer: Answer; draft: boolean; comment: string; final: boolean; stage: string; notice: string; lesson?: Lesson; item: Item; context: Context; suggestion: Answer; onServer?: Answer }

interface Option { value: any; side: string; votes: number; names: string[]; earlier: boolean; marks: Mark[] }
interface Point { id: string; layer: string; pattern: string; labels: string[]; positions: any[]; extent: Extent | null; options: Option[] }
interface Referral { action: string; by: string | null; comment: string }
interface Dispute { item: Item; task: string; state: string; version: number; answers: number; agreed: Answer; points: Point[]; review: boolean; held_by: string | null; referrals: Referral[]; context: Context; waiting: number }

interface Reply { status: number; body: any; headers: Headers }

interface Surroundings {
  host: HTMLElement;
  layer: Layer;
  item: Item;
  context: Context;
  /** The layer's suggested value, if any. */
  suggestion: any;
  /** The whole answer as it stands. */
  answer(): Answer;
  /** Whether another layer on the sheet shows the text anyway. */
  textShown: boolean;
  /** The person has made a new value. The sheet answers by calling `show`. */
  change(value: any): void;
  /** The cursor has moved. */
  moved(): void;
}

interface Editor {
  show(value: any): void;
  /** Give a label to what is under the cursor; null takes its label away. */
  apply(label: string | null): void;
  /** Whether the key meant something to this editor. `typed` is the character that it gives, if any. */
  press(key: string, typed: string): boolean;
  /** Whether letters are text where the cursor is, rather than keys. */
  wantsText?(): boolean;
  /** Its layer has become the active one. */
  enter?(): void;
  /** Move on, if Enter here is no wish to submit. Returns whether it did. */
  passOver?(): boolean;
  /** The labels under the cursor and the words there. `advice` says how to answer, and `prompt` what a step that has begun needs. */
  here(): { labels: string[]; suggested?: string[]; words: string; extent?: Extent; advice?: string; prompt?: string };
  /** Move to what still needs an answer and say so, or return "". */
  unfinished(): string;
  /** Whether its layer is answered in full. An editor that can tell hands on to the next by itself, and the last submits. */
  done?(): boolean;
  /** Put the cursor on a disputed point. */
  focus?(point: Point): void;
  /** Put the cursor on the word with this index. */
  goTo?(word: number): void;
  /** Show which points are disputed, and which of them have been decided. The one in focus has its options' keys. */
  mark?(disputed: { point: Point; decided: boolean; keys: string[] }[]): void;
  /** What cannot stand together in the value, such as a cycle. */
  conflict?(): { positions: any[]; message: string } | undefined;
  /** What is allowed but unusual in it, such as several roots. */
  remark?(): string;
}

/** A column of the table of words. A cell is what the layer's value has for one word, or undefined. */
interface Column {
  title: string;
  /** Filled by label keys, typed, typed as a list, or typed as a row's number and drawn as the tree. */
  kind: "keyed" | "text" | "list" | "head";
  /** How to fill it in. */
  advice?: string;
  separator?: string;
  copiesWord?: boolean;
  complete?(typed: string): string[];
  read(cell: any): string;
  /** The cell with this text in it. Throws a RangeError that says why it does not fit. */
  write(cell: any, text: string): any;
}

interface EditorModule {
  /** Whether the editor draws the text itself, with marks on it. */
  onText: boolean;
  empty(layer: Layer): any;
  keys(layer: Layer): [key: string, meaning: string][];
  /** Its own editor, its columns in the table of words, or both. */
  create?(surroundings: Surroundings): Editor;
  columns?(layer: Layer, item: Item): Column[];
  /** Whether its labels are shown as buttons; by default they are. */
  paletted?(layer: Layer): boolean;
  /** The value with a suggestion filling its gaps. */
  accept(value: any, suggestion: any): any;
  /** What a value says about a disputed point, in the form of the point's options. */
  part(value: any, point: Point, agreed: any): any;
  /** The value with the point settled by one of its options. `again` says that it had been decided. */
  settle(value: any, point: Point, option: Option, agreed: any, again: boolean): any;
}

type Creator = NonNullable<EditorModule["create"]>;
type Columns = NonNullable<EditorModule["columns"]>;
