/** Memory while eight sessions stream for half an hour. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Row } from "../report";
import { inCrowd } from "../window/crowd";

const [MINUTES, SPAN] = [30, 5];
const SAMPLES_A_MINUTE = 6;

export async function* measure(scratch: string): AsyncIterable<Row> {
  const memory: number[] = [];
  await inCrowd(scratch, 60 * MINUTES, async (window) => {
    while (memory.length < MINUTES * SAMPLES_A_MINUTE)
      memory.push(await sleep(60_000 / SAMPLES_A_MINUTE).then(window.pss));
  });
  const span = (minute: number) => ({
    name: `minutes ${minute} to ${minute + SPAN}`,
    figure: memory.slice(minute * SAMPLES_A_MINUTE, (minute + SPAN) * SAMPLES_A_MINUTE),
  });
  for (let minute = 2 * SPAN; minute < MINUTES; minute += SPAN) {
    const { name, figure } = span(minute);
    yield {
      work: `Eight sessions: memory in ${name}`,
      unit: "MiB",
      frond: figure,
      beside: span(SPAN),
      goal: { atMost: 1.05 },
    };
  }
}
