// A form in a modal dialog. The browser keeps the focus inside it, and gives it back afterwards.

import { form, plainButton } from "./forms.js";
import { h } from "./report.js";

let count = 0;

// Resolves to {value}, with what `submit` gave, or to null if the user backs out.
export function ask({ title, about, body, label, kind, submit, dismissal = "Cancel" }) {
  const id = `dialog-${++count}`;
  let [outcome, work] = [null, null];
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, "aria-describedby": `${id}-about` },
    form({
      body: [
        h("div.stack.tight", h("h2", { id }, title), h("p.soft", { id: `${id}-about` }, about)),
        body,
      ],
      label,
      kind,
      beside: dismissal && plainButton(dismissal, () => dialog.close()),
      async submit() {
        work = submit();
        outcome = { value: await work };
        dialog.close();
      },
    }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", async () => {
      dialog.remove();
      // Closing the dialog does not take back a request that is on its way.
      await Promise.allSettled([work]);
      resolve(outcome);
    }),
  );
}

export const confirmDeletion = (options) => ask({ label: "Delete", kind: ".danger", ...options });
