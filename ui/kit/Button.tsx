import { type JSX, splitProps } from "solid-js";

type Props = JSX.ButtonHTMLAttributes<HTMLButtonElement>;

export function Button(props: Props & { look?: "primary" | "quiet" | "danger" }) {
  const [own, rest] = splitProps(props, ["look"]);
  return <button type="button" class={`button ${own.look ?? ""}`} {...rest} />;
}

export function IconButton(props: Props & { label: string }) {
  const [own, rest] = splitProps(props, ["label"]);
  return <button type="button" class="icon-button" aria-label={own.label} title={own.label} {...rest} />;
}
