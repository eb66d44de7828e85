import type { Usage } from "../../bridge/model";
import { formatNumber, formatPrice } from "../../kit/format";
import { createClock, MINUTE } from "../../kit/time";
import { currentQuota, describeQuota, percentOf } from "./quota";

export function UsageText(props: { usage: Usage }) {
  const now = createClock(MINUTE);
  const quota = () => currentQuota(props.usage, now());
  const share = () => props.usage.size > 0 && `${Math.round((100 * props.usage.used) / props.usage.size)}% of context`;
  const tokens = () => `${formatNumber(props.usage.used)} of ${formatNumber(props.usage.size)} tokens`;
  const used = () => typeof quota()?.used === "number" && `${percentOf(quota()?.used ?? 0)}% of ${quota()?.name}`;
  return (
    <span class="hint clipped" title={[tokens(), describeQuota(quota(), now())].filter(Boolean).join("\n")}>
      {[share(), props.usage.cost && formatPrice(props.usage.cost), used()].filter(Boolean).join(" · ")}
    </span>
  );
}
