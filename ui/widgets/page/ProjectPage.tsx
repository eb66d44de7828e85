import { type Component, createMemo, type JSX, Show } from "solid-js";
import type { Project } from "../../bridge/model";
import { Button } from "../../kit/Button";
import { EmptyState } from "../../kit/EmptyState";
import { keepFocusWithin } from "../../kit/focus";
import { lazyComponent } from "../../kit/lazy";
import { navigate, workspace } from "../../state/navigation";
import type { Editor } from "../editor/editor";
import { ProjectSwitcher } from "./ProjectSwitcher";
import "./page.css";

const EditorPane = lazyComponent("EditorPane", () => import("../editor/EditorPane"));

/** The frame of a page about the current project: its bar, its scrolling content, and the editor beside them. */
export function ProjectPage(props: {
  title: string;
  /** Sits at the end of the bar. */
  action?: JSX.Element;
  /** Stays in view under the content. */
  footer?: JSX.Element;
  editor?: Editor;
  children: JSX.Element;
}) {
  return (
    <div class="with-pane">
      <main ref={keepFocusWithin} class="page" tabIndex={-1}>
        <header class="bar">
          <h1>{props.title}</h1>
          <ProjectSwitcher />
          {props.action}
        </header>
        <div class="page-scroller">{props.children}</div>
        {props.footer}
      </main>
      <Show when={props.editor?.buffer()} keyed>
        {(buffer) => props.editor && <EditorPane editor={props.editor} buffer={buffer} />}
      </Show>
    </div>
  );
}

/** Recreates `page` for each project, so that no state carries over from one project to the next. */
export function InProject(props: { title: string; page: Component<{ project: Project }> }) {
  const project = createMemo(() => workspace()?.project, undefined, { equals: (a, b) => a?.id === b?.id });
  return (
    <Show
      when={project()}
      keyed
      fallback={
        <ProjectPage title={props.title}>
          <EmptyState title="No project is open" text="This page is about one project. Choose its folder to begin.">
            <Button onClick={() => navigate({ page: "new" })}>Choose a folder</Button>
          </EmptyState>
        </ProjectPage>
      }
    >
      {(current) => <props.page project={current} />}
    </Show>
  );
}
