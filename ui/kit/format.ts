export const formatNumber = (count: number) => count.toLocaleString("en");

export const pluralize = (count: number, one: string, many = `${one}s`) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

/** `Intl` throws on a currency that is not three letters, and an agent may send anything. */
export function formatPrice({ amount, currency }: { amount: number; currency: string }) {
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount.toFixed(2)} ${currency}`;
  return amount.toLocaleString("en", { style: "currency", currency });
}

/** For a glance at some Markdown: it drops the marks of bold text and headings. */
export const withoutMarks = (markdown: string) => markdown.replace(/(?<!\/)\*\*(?![/*])|(?<=^|\s)#{1,6} /g, "");
