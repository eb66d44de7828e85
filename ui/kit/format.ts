export const formatNumber = (count: number) => count.toLocaleString("en");

export const pluralize = (count: number, one: string, many = `${one}s`) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;
