import Check from "lucide-solid/icons/check";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { createEffect, createMemo, createSignal, on, Show } from "solid-js";
import { Virtualizer, type VirtualizerHandle } from "virtua/solid";
import type { Cursor } from "./cursor";
import { LineCounts } from "./marks";
import type { ReviewState } from "./state";
import { isFolder, type Node, treeOf } from "./tree";

export function FileTree({ state, cursor }: { state: ReviewState; cursor: Cursor }) {
  const [closed, setClosed] = createSignal<string[]>([]);
  const files = createMemo(() => new Map(state.files().map((file) => [file.path, file])));
  /** A row stays the same object, so that it keeps the focus when a folder opens. */
  const known = new Map<string, Node>();
  const nodes = createMemo(() =>
    treeOf([...files().keys()], (folder) => closed().includes(folder)).map((node) => {
      const key = `${node.depth} ${node.name} ${node.path}`;
      return known.set(key, known.get(key) ?? node).get(key) ?? node;
    }),
  );
  const toggle = (path: string) =>
    setClosed(closed().includes(path) ? closed().filter((it) => it !== path) : [...closed(), path]);
  let list: VirtualizerHandle | undefined;
  createEffect(
    on(cursor.current, (path) => {
      const index = nodes().findIndex((node) => node.path === path);
      if (index >= 0) list?.scrollToIndex(index, { align: "nearest" });
    }),
  );

  return (
    <section class="file-tree" aria-label="File tree">
      <Virtualizer ref={list} data={nodes()} itemSize={26}>
        {(node) => (
          <button
            type="button"
            class="hoverable"
            style={{ "padding-left": `${8 + 12 * node.depth}px` }}
            title={node.path}
            aria-expanded={isFolder(node) ? !closed().includes(node.path) : undefined}
            aria-current={cursor.current() === node.path}
            onClick={() => (isFolder(node) ? toggle(node.path) : cursor.show(node.path))}
          >
            <Show
              when={files().get(node.path)}
              fallback={[<ChevronRight class="chevron" />, <span class="clipped">{node.name}</span>]}
            >
              {(file) => (
                <>
                  <Check classList={{ unviewed: !state.isViewed(file()) }} />
                  <span class="clipped" data-kind={file().kind}>
                    {node.name}
                  </span>
                  <LineCounts of={file()} />
                </>
              )}
            </Show>
          </button>
        )}
      </Virtualizer>
    </section>
  );
}
