import { prefer, preferences } from "./preferences";

export type Form<Fields> = {
  /** Nothing while the form is closed. */
  fields: () => Fields | undefined;
  open: (fields: Fields) => void;
  change: (fields: Partial<Fields>) => void;
  close: () => void;
};

/** What is typed into a form. It is kept as a preference, and so outlasts a change of page and a restart. */
export function keptForm<Fields extends Record<string, string>>(name: string): Form<Fields> {
  const key = `form:${name}` as const;
  const fields = () => preferences[key] as Fields | undefined;
  return {
    fields,
    open: (initial) => prefer(key, fields() ?? initial),
    change: (changed) => prefer(key, { ...fields(), ...changed } as Fields),
    close: () => prefer(key, undefined),
  };
}
