import type { Row } from "../report";
import { crowd } from "../window/crowd";
import { history } from "../window/history";
import { start } from "../window/start";
import { streaming } from "../window/streaming";

export async function* measure(scratch: string): AsyncIterable<Row> {
  for (const part of [start, streaming, history, crowd]) yield* part(scratch);
}
