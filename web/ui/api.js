// Requests to the server, and the session that they are made in. web/api/routes.c has the routes.

class ApiError extends Error {
  // `code` is one of the API's, or "offline" if the server gave no answer.
  constructor(code, message, details) {
    super(message);
    Object.assign(this, { code }, details);
  }
}

export const session = {
  account: null,
  csrf_token: null,
  expires: null,
  // Is set by the pages. Resolves to true once the user has signed in again.
  renew: async () => false,
  // And so is this, which puts an answer's messages in their words.
  word: (answer) => answer,
};

// The cookie goes to every port of this host, but storage is this site's alone. So the session's
// other half, its CSRF token, is kept here. A browser that blocks storage throws at any touch of it.
export function lastSession() {
  try {
    return JSON.parse(localStorage.getItem("session")) ?? {};
  } catch {
    return {};
  }
}

function keep(answer) {
  try {
    localStorage.setItem("session", JSON.stringify(answer));
  } catch {
    const advice = "Allow cookies and site data for it, and sign in again.";
    throw new ApiError("no_storage", `This browser lets the site store nothing.\n${advice}`);
  }
  return answer;
}

function apiUrl(path, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return `/api/v1${path}${String(given) && `?${given}`}`;
}

// For a link or an EventSource, which can send no header.
export const linkUrl = (path, query) => apiUrl(path, { ...query, csrf_token: session.csrf_token });

const signedOut = () =>
  new ApiError("unauthenticated", "You are no longer signed in.\nSign in again to continue.");
const offline = () =>
  new ApiError("offline", "The server does not answer.\nCheck that it is running, and try again.");

async function send(url, options) {
  let response, answer;
  try {
    response = await fetch(url, options);
    if (response.headers.get("Content-Type")?.includes("json")) answer = await response.json();
  } catch (error) {
    throw options.signal?.aborted ? error : offline();
  }
  if (response.ok) return session.word(answer);
  if (answer?.error?.code === "unauthenticated") throw signedOut();
  if (answer?.error) {
    const { code, message, parts } = answer.error;
    const retryAfter = Number(response.headers.get("Retry-After"));
    throw new ApiError(code, message, { parts, retryAfter });
  }
  // An error in another shape is a proxy's.
  throw response.status === 413
    ? new ApiError("too_large", "The file is too large for this server.\nSend a smaller one.")
    : offline();
}

// A different account must not inherit the page, or a request made from it.
function adopt(answer) {
  if (session.account && session.account !== answer.account) {
    location.assign("/");
    return new Promise(() => {});
  }
  return Object.assign(session, answer);
}

// Another tab may sign in as someone else, and this one would then be showing a stranger's page.
addEventListener("storage", () => {
  const { account } = lastSession();
  if (session.account && account && account !== session.account) location.assign("/");
});

export async function loadSession() {
  const { csrf_token } = lastSession();
  if (!csrf_token) throw signedOut();
  return send(apiUrl("/session"), { headers: { "X-CSRF-Token": csrf_token } }).then(
    adopt,
    (error) => {
      throw error.code === "forbidden" ? signedOut() : error;
    },
  );
}

// `secret` is a token, or a whole sign-in link.
async function present(method, path, secret) {
  const token = secret.split("#token=").pop().trim();
  const refusal = new ApiError(
    "unauthenticated",
    "That link or token is not valid.\nA link works only once, and a token until it is revoked. Get a new one.",
  );
  if (!/^[!-~]+$/.test(token)) throw refusal;
  const options = { method, headers: { Authorization: `Bearer ${token}` } };
  return send(apiUrl(path), options).catch((error) => {
    throw error.code === "unauthenticated" ? refusal : error;
  });
}

export const accountOf = async (secret) => (await present("GET", "/whoami", secret)).account;
export const signIn = (secret) => present("POST", "/session", secret).then(keep).then(adopt);

async function request(method, path, { query, body, headers, signal } = {}) {
  const attempt = () =>
    send(apiUrl(path, query), {
      method,
      body,
      signal,
      headers: { ...headers, "X-CSRF-Token": session.csrf_token },
    });
  const renew = async (error) => {
    if (error.code !== "unauthenticated" || !(await session.renew())) throw error;
  };
  try {
    return await attempt();
  } catch (error) {
    // Signing in from another tab replaces the cookie, and the CSRF token with it.
    await (error.code === "forbidden" ? loadSession().catch(renew) : renew(error));
    return attempt();
  }
}

// The idempotency keys of requests whose fate is unknown. Sent again, they start nothing twice.
const unanswered = new Map();
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function post(path, json = {}, file = null) {
  const text = JSON.stringify(json);
  const identity = [path, text, file?.name, file?.size, file?.lastModified].join("\n");
  const key = unanswered.get(identity) ?? randomKey();
  unanswered.delete(identity);
  const options = { body: text, headers: { "Idempotency-Key": key } };
  if (file) {
    options.body = new FormData();
    options.body.append("request", text);
    options.body.append("file", file);
  } else options.headers["Content-Type"] = "application/json";
  return request("POST", path, options).catch((error) => {
    if (error.code === "offline") unanswered.set(identity, key);
    throw error;
  });
}

export const api = {
  get: (path, options) => request("GET", path, options),
  delete: (path, query) => request("DELETE", path, { query }),
  putFile: (path, file, query, signal) =>
    request("PUT", path, {
      query,
      signal,
      body: file,
      headers: { "Content-Type": "application/octet-stream" },
    }),
  post,
};
