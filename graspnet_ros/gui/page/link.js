// The connection to the server: a stream of news one way, and commands the other.

const SILENCE = 4000; // ms without news after which the connection counts as lost
const RETRY = 1000;

/** The newest of all that the server has said. */
export const cell = { connected: false, tried: false, state: null, picture: null, view: null, history: [] };

let socket = null;
let heard = 0;
let taken = -Infinity; // when the picture was taken, on this page's clock

export const pictureAge = () => (performance.now() - taken) / 1000;

/** Keeps `cell` up to date while the page is visible, and calls `changed` at least twice a second. */
export function follow(changed) {
  function open() {
    const own = (socket = new WebSocket(new URL("stream", location.href.replace(/^http/, "ws"))));
    heard = performance.now();
    own.onclose = drop;
    own.onmessage = async ({ data }) => {
      const { age, ...news } = JSON.parse(data);
      heard = performance.now();
      const shot = heard - 1000 * (age ?? Infinity);
      // Decoded first, so that outlines never lie on the picture before theirs.
      await Promise.allSettled([news.picture?.jpeg, news.view].filter(Boolean).map(decode));
      if (own !== socket) return;
      if (!cell.connected) cell.session = heard;
      Object.assign(cell, news, { connected: true, tried: true });
      taken = shot;
      changed();
      own.send("next");
    };
  }

  function drop() {
    if (socket === null) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    heard = performance.now();
    Object.assign(cell, { connected: false, tried: !document.hidden });
    changed();
  }

  setInterval(() => {
    const quiet = performance.now() - heard;
    if (socket !== null && quiet > SILENCE) drop();
    else if (socket === null && quiet > RETRY && !document.hidden) open();
    changed();
  }, 500);
  document.addEventListener("visibilitychange", () => (document.hidden ? drop() : socket ?? open()));
  open();
}

function decode(source) {
  const image = new Image();
  image.src = source;
  return image.decode();
}

/** Resolves to "" if the command was taken, else to the reason why not. It is never sent again. */
export async function send(command, seconds = 60) {
  try {
    const answer = await fetch("command", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(command),
      signal: AbortSignal.timeout(1000 * seconds),
    });
    return answer.ok ? "" : (await answer.text()) || `the server answered ${answer.status}`;
  } catch {
    return "the server did not answer";
  }
}
