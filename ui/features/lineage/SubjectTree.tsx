import CircleCheck from "lucide-solid/icons/circle-check";
import CircleDashed from "lucide-solid/icons/circle-dashed";
import CircleDot from "lucide-solid/icons/circle-dot";
import FileDiff from "lucide-solid/icons/file-diff";
import FileText from "lucide-solid/icons/file-text";
import GitCommitHorizontal from "lucide-solid/icons/git-commit-horizontal";
import MessageSquare from "lucide-solid/icons/message-square";
import { For, type JSX, Show } from "solid-js";
import type { PlanLink, ProjectId, Session, Subject, SubjectSession } from "../../bridge/model";
import { pluralize } from "../../kit/format";
import { fileNames } from "../../kit/paths";
import { formatDate } from "../../kit/time";
import { jumpTo, navigate } from "../../state/navigation";
import { sessions } from "../../state/sessions";

const ORIGINS = { task: "Began as a task", chat: "Began as a chat" };

/** One subject: its task, the task's sessions, and each session's plans, changed files and commits. */
export function SubjectTree(props: {
  subject: Subject;
  openSlug: string | undefined;
  onPlan: (project: ProjectId, slug: string) => void;
}) {
  const { subject } = props;
  return (
    <article class="branch" aria-label={subject.task?.title ?? subject.sessions[0]?.session.title}>
      <Show
        when={subject.task}
        fallback={
          <div class="node absent">
            <CircleDashed />
            <span class="node-title">No task</span>
            <span class="hint">{ORIGINS[subject.origin]}</span>
          </div>
        }
      >
        {(task) => (
          <Node
            icon={task().closed ? <CircleCheck /> : <CircleDot />}
            title={task().title}
            onClick={() => navigate({ page: "tasks", task: task().id })}
          >
            <Show when={task().closed}>
              <span class="chip plain">Closed</span>
            </Show>
            <span class="clipped">{ORIGINS[subject.origin]}</span>
          </Node>
        )}
      </Show>
      <ul aria-label="Sessions">
        <For each={subject.sessions}>
          {(link) => (
            <li class="branch">
              <SessionNode session={sessions[link.session.id] ?? link.session} />
              <ul aria-label="Plans">
                <For each={link.plans}>
                  {(plan) => (
                    <li class="branch">
                      <PlanNode
                        plan={plan}
                        open={plan.slug === props.openSlug}
                        onClick={() => props.onPlan(link.session.project.id, plan.slug)}
                      />
                    </li>
                  )}
                </For>
              </ul>
              <Show when={link.changedCount + link.commits.length > 0}>
                <ul class="changed-files" aria-label="Changed files">
                  <Show when={link.changedCount > 0}>
                    <li class="branch">
                      <FilesNode link={link} />
                    </li>
                  </Show>
                  <For each={link.commits}>
                    {(commit) => (
                      <li class="branch">
                        <Node icon={<GitCommitHorizontal />} title={commit.subject} onClick={() => jumpTo(commit)}>
                          <code>{commit.hash.slice(0, 7)}</code>
                        </Node>
                      </li>
                    )}
                  </For>
                </ul>
              </Show>
            </li>
          )}
        </For>
      </ul>
    </article>
  );
}

function SessionNode(props: { session: Session }) {
  return (
    <Node
      icon={<MessageSquare />}
      title={props.session.title}
      onClick={() => navigate({ page: "session", id: props.session.id })}
    >
      <span class="clipped">
        {props.session.agent} · {formatDate(props.session.updatedAt)}
      </span>
    </Node>
  );
}

function PlanNode(props: { plan: PlanLink; open: boolean; onClick: () => void }) {
  const approved = () => props.plan.approved;
  return (
    <Node icon={<FileText />} title={props.plan.goal || props.plan.slug} current={props.open} onClick={props.onClick}>
      <span class="chip" classList={{ plain: approved() === false, danger: approved() === null }}>
        {approved() === null ? "Missing or unreadable" : approved() ? "Approved" : "Draft"}
      </span>
      <span class="clipped">{props.plan.slug}</span>
    </Node>
  );
}

function FilesNode(props: { link: SubjectSession }) {
  return (
    <Node
      icon={<FileDiff />}
      title={`${pluralize(props.link.changedCount, "file")} changed`}
      onClick={() => navigate({ page: "session", id: props.link.session.id, pane: "changes" })}
    >
      <span class="clipped" title={props.link.changedFiles.join("\n")}>
        {fileNames(props.link.changedFiles, props.link.changedCount)}
      </span>
    </Node>
  );
}

function Node(props: {
  icon: JSX.Element;
  title: string;
  current?: boolean;
  onClick: () => void;
  children: JSX.Element;
}) {
  return (
    <button
      type="button"
      class="node hoverable"
      title={props.title}
      aria-current={props.current}
      onClick={() => props.onClick()}
    >
      {props.icon}
      <span class="node-title clipped">{props.title}</span>
      <span class="hint">{props.children}</span>
    </button>
  );
}
