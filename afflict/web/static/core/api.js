// Requests to the server.

import { state } from "./store.js";

const token = encodeURIComponent(new URLSearchParams(location.search).get("token") ?? "");

export class Problem extends Error {
  constructor(body) {
    super(body.message);
    Object.assign(this, body);
  }

  /** Whether the request may or may not have been carried out. */
  get unanswered() {
    return ["offline", "interrupted"].includes(this.error);
  }
}

const offline = () => {
  throw new Problem({ error: "offline", message: "The server does not answer." });
};

export const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));

async function request(path, options) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(`api/${path}`, { headers, ...options }).catch(offline);
  if (response.ok) return response;
  // A proxy that cannot reach the server answers with a page of its own.
  const body = await response.json().catch(() => null);
  if (body?.error) throw new Problem(body);
  if (response.status >= 500) offline();
  throw new Problem({ error: "refused", message: `The request was refused: ${response.status} ${response.statusText}.` });
}

export function open(path, query = {}, signal = undefined) {
  const given = Object.entries({ ...query, ...state.eyes }).filter(([, value]) => value != null && value !== "");
  return request(`${path}?${new URLSearchParams(given)}`, { signal });
}

export const get = async (path, query, signal) => (await open(path, query, signal)).json().catch(offline);

export const post = async (path, body, signal) =>
  (await request(path, { method: "POST", body: JSON.stringify(body), signal })).json().catch(offline);
