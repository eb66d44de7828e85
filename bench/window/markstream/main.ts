/** The peer, set up for a chat as its README shows. A "stream" event starts a reply, which is fed from a timer. */

import MarkdownRender from "markstream-vue";
import { createApp, h, ref } from "vue";
import "markstream-vue/index.css";

const content = ref("");
const final = ref(false);
createApp(() => h(MarkdownRender, { mode: "chat", content: content.value, final: final.value })).mount("#reply");

const [log, reply] = [document.querySelector("[role=log]"), document.querySelector("#reply")];
if (log && reply) new ResizeObserver(() => log.scrollTo(0, log.scrollHeight)).observe(reply);

addEventListener("stream", (event) => {
  const { pieces, pause } = (event as CustomEvent<{ pieces: string[]; pause: number }>).detail;
  const began = performance.now();
  let given = 0;
  const timer = setInterval(() => {
    const due = Math.floor((performance.now() - began) / pause);
    content.value += pieces.slice(given, due).join("");
    given = due;
    final.value = given >= pieces.length;
    if (final.value) clearInterval(timer);
  }, pause);
});

performance.mark("usable");
