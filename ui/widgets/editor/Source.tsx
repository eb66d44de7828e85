import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { createEffect, onCleanup, onMount } from "solid-js";
import { changesBetween } from "./changes";

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12.5px / 1.65 var(--mono)" },
  ".cm-scroller::-webkit-scrollbar": { width: "4px" },
  ".cm-scroller::-webkit-scrollbar-thumb": { borderRadius: "2px", background: "var(--faint)" },
  ".cm-content": { padding: "14px 16px 14px 0", caretColor: "var(--text)" },
  ".cm-gutters": { padding: "0 6px", border: "none", background: "none", color: "var(--dim)" },
});

const colours = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: [tags.link, tags.url, tags.propertyName], color: "var(--accent)" },
  { tag: tags.monospace, color: "var(--code-function)" },
  { tag: [tags.processingInstruction, tags.meta, tags.comment], color: "var(--dim)" },
]);

export default function Source(props: {
  text: string;
  onEdit: (text: string) => void;
  onSelect: (passage: string) => void;
}) {
  let host!: HTMLDivElement;

  onMount(() => {
    // In a shadow root CodeMirror adopts its style sheets. Elsewhere it adds a <style>, which the policy forbids.
    const root = host.attachShadow({ mode: "open" });
    let applyingProps = false;
    const view = new EditorView({
      root,
      parent: root,
      doc: props.text,
      extensions: [
        theme,
        lineNumbers(),
        history(),
        keymap.of([...markdownKeymap, ...defaultKeymap, ...historyKeymap]),
        yamlFrontmatter({ content: markdownLanguage }),
        syntaxHighlighting(colours),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Document source" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged && !applyingProps) props.onEdit(update.state.doc.toString());
          const { from, to } = update.state.selection.main;
          if (update.docChanged || update.selectionSet) props.onSelect(update.state.sliceDoc(from, to));
        }),
      ],
    });
    host.addEventListener("focus", () => view.focus());
    onCleanup(() => view.destroy());

    createEffect(() => {
      const shown = view.state.doc.toString();
      if (props.text === shown) return;
      applyingProps = true;
      view.dispatch({ changes: changesBetween(shown, props.text) });
      applyingProps = false;
    });
  });

  return <div ref={host} tabIndex={-1} />;
}
