import type { Cost, Usage } from "../../bridge/model";
import { formatNumber } from "../../kit/format";

export function UsageText(props: { usage: Usage }) {
  const share = () => props.usage.size > 0 && `${Math.round((100 * props.usage.used) / props.usage.size)}% of context`;
  const tokens = () => `${formatNumber(props.usage.used)} of ${formatNumber(props.usage.size)} tokens`;
  return (
    <span class="hint clipped" title={tokens()}>
      {[share(), props.usage.cost && price(props.usage.cost)].filter(Boolean).join(" · ")}
    </span>
  );
}

/** `Intl` throws on a currency that is not three letters, and an agent may send anything. */
function price({ amount, currency }: Cost) {
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount.toFixed(2)} ${currency}`;
  return amount.toLocaleString("en", { style: "currency", currency });
}
