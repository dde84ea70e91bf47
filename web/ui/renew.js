// Signs in again over the page, so that an expired session loses nothing that was typed.

import { signIn } from "./api.js";
import { ask } from "./dialog.js";
import { field } from "./forms.js";
import { h } from "./report.js";

let pending = null;

// Requests that fail together share one dialog.
export function renewSession() {
  const input = h("input", { type: "password", autocomplete: "current-password", required: true });
  const hint = ["For a new link, run ", h("code", "rbi token link"), " on the server."];
  pending ??= ask({
    title: "Your session has ended",
    about: "Sign in again, and you continue where you were.",
    body: [
      // A password manager files the token under this name.
      h("input", { autocomplete: "username", value: "rbi", hidden: true }),
      field("Sign-in link or token", input, hint),
    ],
    label: "Sign in",
    submit: () => signIn(input.value),
  }).then((outcome) => {
    pending = null;
    return outcome !== null;
  });
  return pending;
}
