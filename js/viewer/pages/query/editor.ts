/** CodeMirror, set up for SQLite and this profile's tables. */

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { sql, SQLite } from "@codemirror/lang-sql";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { TableInfo } from "../../../engine/table-types.js";

const FUNCTIONS = [
  ...["count", "sum", "total", "avg", "min", "max", "group_concat"],
  ...["median", "percentile", "percentile_cont", "percentile_disc", "stddev"],
];

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.string, color: "var(--success)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warning)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const look = EditorView.theme({
  "&": { minHeight: "112px", maxHeight: "40vh" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { flexGrow: 1, font: `13px/1.6 ui-monospace, Menlo, Consolas, monospace` },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)", outline: "none" },
  ".cm-gutters": { border: "none", background: "none", color: "var(--muted)", paddingLeft: "8px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-tooltip": { border: "1px solid var(--border)", background: "var(--background)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--tint)", color: "inherit" },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
  ".fault": { textDecoration: "underline wavy var(--danger)", textDecorationSkipInk: "none" },
});

/** A browser that types over coloured text adds inline styles, which a strict policy reports. */
const ownReplacing = EditorView.domEventHandlers({
  beforeinput(event, view) {
    // Inside a shadow root the event names no range, so the editor's own selection counts.
    const insert = event.inputType === "insertText" ? event.data : null;
    if (insert === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(insert), {
      userEvent: "input.type",
      scrollIntoView: true,
    });
    return true;
  },
});

/** The library completes a column only after its table's name and a dot. */
function bareColumns(tables: readonly TableInfo[]): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/[\w.']*/)!;
    if (/[.']/.test(word.text) || (word.text === "" && !context.explicit)) return null;
    const words = new Set(context.state.doc.toString().toLowerCase().match(/\w+/g));
    const named = tables.filter(({ name }) => words.has(name));
    const columns = (named.length > 0 ? named : tables).flatMap((table) => table.columns);
    const options = [
      ...new Map(
        columns.map(({ id, label }) => [id, { label: id, detail: label, boost: 1 }]),
      ).values(),
      ...FUNCTIONS.map((label) => ({ label, apply: `${label}(` })),
    ];
    return { from: word.from, options, validFor: /^\w*$/ };
  };
}

function languageOf(tables: readonly TableInfo[]): Extension {
  const schema = Object.fromEntries(
    tables.map(({ name, columns }) => [name, columns.map(({ id }) => id)]),
  );
  return [
    sql({ dialect: SQLite, schema, upperCaseKeywords: true }),
    SQLite.language.data.of({ autocomplete: bareColumns(tables) }),
  ];
}

export class QueryEditor {
  readonly #view: EditorView;
  readonly #language = new Compartment();
  readonly #fault = new Compartment();

  constructor(parent: Element, text: string, on: { change(text: string): void; run(): void }) {
    const run = () => (on.run(), true);
    this.#view = new EditorView({
      parent,
      root: parent.getRootNode() as ShadowRoot,
      doc: text,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run },
          { key: "Tab", run: acceptCompletion },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        [lineNumbers(), history(), closeBrackets(), bracketMatching(), ownReplacing],
        [autocompletion({ icons: false }), syntaxHighlighting(highlighting), look],
        placeholder("SELECT name, duration_ms FROM events ORDER BY duration_ms DESC LIMIT 10"),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Query", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && on.change(this.text)),
        this.#language.of(languageOf([])),
        this.#fault.of([]),
      ],
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(text: string) {
    if (text.replace(/\r\n?/g, "\n") === this.text) return;
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      effects: this.#fault.reconfigure([]),
    });
  }

  set tables(tables: readonly TableInfo[]) {
    this.#view.dispatch({ effects: this.#language.reconfigure(languageOf(tables)) });
  }

  /** Underlines the word at an index of the text, and puts the cursor there. Null clears that. */
  markFault(index: number | null): void {
    if (index === null) return this.#view.dispatch({ effects: this.#fault.reconfigure([]) });
    const from = Math.max(0, Math.min(index, this.text.trimEnd().length - 1));
    const length = /^([\w.]+|\S)/.exec(this.text.slice(from))?.[0].length ?? 0;
    const marks =
      length > 0 ? [Decoration.mark({ class: "fault" }).range(from, from + length)] : [];
    const { doc } = this.#view.state;
    const whileUnchanged = EditorView.decorations.compute(["doc"], (state) =>
      Decoration.set(state.doc === doc ? marks : []),
    );
    this.#view.dispatch({
      effects: this.#fault.reconfigure(whileUnchanged),
      selection: { anchor: Math.min(index, doc.length) },
      scrollIntoView: true,
    });
  }

  insert(text: string): void {
    this.#view.dispatch(this.#view.state.replaceSelection(text));
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}
