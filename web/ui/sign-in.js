// The sign-in page: takes the token from a link's fragment, or from the form.

import { loadSession, signIn } from "./api.js";

const query = new URLSearchParams(location.search);
const [form, input, button, problem] = ["form", "[type=password]", "button", "#problem"].map(
  (selector) => document.querySelector(selector),
);

// Anyone can write a link with a `next`, so it must stay on this site.
function destination() {
  const next = query.get("next") ?? "/";
  return /^\/[\w/]*(\?.*)?$/.test(next) && !next.startsWith("//") ? next : "/";
}

const enter = () => location.replace(destination());
const hasSession = () => loadSession().then(Boolean, () => false);

async function attempt(token, { fromLink } = {}) {
  button.ariaBusy = "true";
  problem.textContent = "";
  try {
    await signIn(token);
    enter();
  } catch (error) {
    // A link works once, and its owner may well open it again.
    if (fromLink && (await hasSession())) return enter();
    problem.textContent = error.message;
    button.ariaBusy = null;
    input.select();
  }
}

function useLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  history.replaceState(null, "", location.pathname + location.search);
  attempt(token, { fromLink: true });
  return true;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!button.ariaBusy) attempt(input.value);
});
addEventListener("hashchange", useLink);
for (const id of ["signed-out", "deleted"]) document.getElementById(id).hidden = !query.has(id);

// Another tab may have signed in since this one was sent here.
if (!useLink() && query.has("next") && (await hasSession())) enter();
