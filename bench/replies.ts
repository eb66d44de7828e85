/** Replies of a given size in bytes, the same on every run. */

const WORDS = (
  "the a of to and in is that it for when each with before after so not only then this its " +
  "scheduler valve queue retry timeout request buffer index handler thread config cache session token stream " +
  "returns reads writes keeps drops waits checks opens closes needs fails runs moves"
).split(" ");

/** A linear congruential generator. */
export function dice(): (sides: number) => number {
  let state = 1;
  return (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % sides;
  };
}

class Writer {
  readonly roll = dice();

  word = (): string => WORDS[this.roll(WORDS.length)] ?? "";

  times = (count: number, make: () => string): string[] => Array.from({ length: count }, make);

  /** About one word in ten is code, bold or a link. */
  phrase = (words: number): string =>
    this.times(words, () => {
      const roll = this.roll(60);
      if (roll < 4) return `\`${this.word()}_${this.word()}()\``;
      if (roll < 5) return `**${this.word()} ${this.word()}**`;
      if (roll < 6) return `[${this.word()}](https://example.org/${this.word()})`;
      return this.word();
    }).join(" ");

  paragraph = (): string =>
    `${this.times(2 + this.roll(3), () => `The ${this.phrase(8 + this.roll(12))}.`).join(" ")}\n\n`;

  item = (): string => `- ${this.phrase(5 + this.roll(8))}\n`;

  row = (): string => `| \`${this.word()}\` | ${this.roll(1000)} ms | ${this.phrase(4)} |\n`;

  function = (): string =>
    `/** The ${this.word()} ${this.word()} ${this.word()}. */\n` +
    `export async function ${this.word()}${this.roll(100)}(input: Request, limit = ${this.roll(500)}): Promise<string[]> {\n` +
    this.times(
      2 + this.roll(5),
      () =>
        `  const ${this.word()}${this.roll(100)} = await input.${this.word()}("${this.word()}", limit * ${this.roll(9)});\n`,
    ).join("") +
    "  return results.filter((it) => it.length > limit);\n}\n\n";

  section = (): string =>
    `## ${this.phrase(3)}\n\n${this.paragraph()}${this.times(3 + this.roll(3), this.item).join("")}\n${this.paragraph()}` +
    `\`\`\`ts\n${this.function()}${this.function().trimEnd()}\n\`\`\`\n\n${this.paragraph()}`;
}

export type Shape = "mixed" | "code" | "list" | "table";

export function reply(shape: Shape, bytes: number): string {
  const writer = new Writer();
  const [opening, more, closing] = (
    {
      mixed: ["", writer.section, ""],
      code: ["```ts\n", writer.function, "```\n"],
      list: ["", writer.item, ""],
      table: ["| Step | Time | Remark |\n|---|--:|---|\n", writer.row, ""],
    } as const
  )[shape];
  let text: string = opening;
  while (text.length < bytes) text += more();
  return text + closing;
}

export const PIECE = 20;

export const pieces = (text: string): string[] => text.match(new RegExp(`[^]{1,${PIECE}}`, "g")) ?? [];
