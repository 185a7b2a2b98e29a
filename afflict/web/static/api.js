// Talking to the server.

const token = takeToken();
const headers = { authorization: `Bearer ${token}` };
const RETRY_MS = 1000;

/** The token leaves the address bar, where a shared screen would show it, and stays in this tab. */
function takeToken() {
  const given = new URLSearchParams(location.search).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname);
  }
  return encodeURIComponent(sessionStorage.getItem("token"));
}

export class Problem extends Error {
  constructor(body) {
    super(body.message);
    Object.assign(this, body);
  }
}

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Problem({ error: "offline", message: "The server does not answer." });
  });
  if (!response.ok) throw new Problem(await response.json());
  return response;
}

export function open(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== "");
  return request(`${path}?${new URLSearchParams(given)}`, { headers });
}

export const get = async (path, query) => (await open(path, query)).json();

export async function post(path, body) {
  const json = { ...headers, "content-type": "application/json" };
  return (await request(path, { method: "POST", headers: json, body: JSON.stringify(body) })).json();
}

/** Call `changed` whenever the log changes, and `linked` with null or with what broke the link. */
export async function follow(changed, linked) {
  let line;
  // A browser has six connections to a server, so a tab that nobody sees gives its own back.
  document.addEventListener("visibilitychange", () => document.hidden && line?.abort());
  for (;;) {
    if (document.hidden) {
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    }
    line = new AbortController();
    try {
      const response = await request("changes", { headers, signal: line.signal });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      linked(null);
      for (let chunk; !(chunk = await reader.read()).done; ) {
        if (/^[^:\n]/m.test(chunk.value)) changed();
      }
      linked(new Error("closed"));
    } catch (problem) {
      if (line.signal.aborted) continue;
      linked(problem);
      if (problem.error === "unauthorized") return;
    }
    await new Promise((wake) => setTimeout(wake, RETRY_MS));
  }
}

/** Wrap a job so that one runs at a time, and calls made meanwhile become one more run. */
export function coalesced(job) {
  let running = null;
  let wanted = false;
  return () => {
    wanted = true;
    running ??= (async () => {
      try {
        while (wanted) {
          wanted = false;
          await job();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}

/** A `get` that remembers its last answer for as long as the query and `version` stay the same. */
export function remembering(path) {
  let last = {};
  return async (query, version) => {
    const key = JSON.stringify([query, version]);
    if (key !== last.key) last = { key, answer: await get(path, query) };
    return last.answer;
  };
}
