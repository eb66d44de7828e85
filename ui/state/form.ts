import { preferences, setPreference } from "./preferences";

export type Form<Fields> = {
  /** Undefined while the form is closed. */
  fields: () => Fields | undefined;
  open: (fields: Fields) => void;
  change: (fields: Partial<Fields>) => void;
  close: () => void;
};

/** A form's fields, stored as a preference so that they survive navigation and a restart. */
export function persistentForm<Fields extends Record<string, string>>(name: string): Form<Fields> {
  const key = `form:${name}` as const;
  const fields = () => preferences[key] as Fields | undefined;
  return {
    fields,
    open: (initial) => setPreference(key, fields() ?? initial),
    change: (changed) => setPreference(key, { ...fields(), ...changed } as Fields),
    close: () => setPreference(key, undefined),
  };
}
