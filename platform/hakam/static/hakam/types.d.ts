// What the server sends, and what an editor module provides. Offsets are code points, end exclusive.

declare function gettext(message: string): string;
declare function ngettext(one: string, many: string, count: number): string;
declare function interpolate(format: string, values: object, named: true): string;

type Extent = [start: number, end: number];
type Answer = Record<string, any>;

interface Label { name: string; description: string; colour: string; key: string }
interface Layer { name: string; labels: Label[]; options: string[]; editor: string }
interface Setup { project: string; member: number; language: string; csrf: string; done: number; tasks: Record<string, Layer[]> }
interface Token { id: number; form: string; start: number; end: number }
interface Item { id: number; name: string; text: string; tokens: Token[] }
interface Assignment { id: number; task: string; state: string; revision: number; answer: Answer; draft: boolean; item: Item }

interface Option { value: any; votes: number; earlier: boolean; marks: { label: string; extent: Extent | null }[] }
interface Point { layer: string; extent: Extent | null; options: Option[] }
interface Dispute { item: Item; task: string; state: string; version: number; answers: number; agreed: Answer; points: Point[]; waiting: number }

interface Reply { status: number; body: any; headers: Headers }

interface Surroundings {
  host: HTMLElement;
  layer: Layer;
  item: Item;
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
  /** Whether the key meant something to this editor. */
  press(key: string): boolean;
  /** The labels under the cursor, and the words there. */
  here(): { labels: string[]; words: string };
  /** Move to what still needs an answer and say so, or return "". */
  unfinished(): string;
  focus(point: Point): void;
  /** Show which points are disputed, and which of them have been decided. */
  mark(disputed: { point: Point; decided: boolean }[]): void;
}

interface EditorModule {
  /** Whether the editor draws the text itself, with marks on it. */
  onText: boolean;
  empty(layer: Layer): any;
  keys(layer: Layer): [key: string, meaning: string][];
  create(surroundings: Surroundings): Editor;
  /** What a value says about a disputed point, in the form of the point's options. */
  part(value: any, point: Point, agreed: any): any;
  /** The value with the point settled by one of its options. */
  settle(value: any, point: Point, option: Option, agreed: any): any;
}
