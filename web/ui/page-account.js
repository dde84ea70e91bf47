// The account: its limits, its record, and the ways to leave.

import { api, linkUrl, session } from "./api.js";
import { confirmDeletion } from "./dialog.js";
import { actionButton, field, plainButton, problemPlace, textInput } from "./forms.js";
import { badge, format, h, note, section } from "./report.js";
import { pageHeading } from "./states.js";
import { bytes, dotted, localTime } from "./words.js";

const EVENTS_A_PAGE = 8;
const NEARLY_FULL = 0.8;

// [key, name, format, what happens at the limit]
const LIMITS = [
  ["model_tokens_per_day", "Model tokens today", format.count, "Starts again at midnight UTC."],
  ["disk_bytes", "Storage", bytes, "Delete runs or data to make room."],
  ["concurrent_runs", "Runs at once", format.count, "Further runs wait for their turn."],
  ["queued_runs", "Runs in the queue", format.count, "When it is full, wait or cancel some."],
  ["schedules", "Schedules", format.count, "Remove one to make room."],
  ["requests_per_minute", "Requests this minute", format.count, "From these pages and the API."],
];
const EVENTS = {
  sign_in: "Signed in",
  sign_in_refused: "A sign-in was refused",
  sign_out: "Signed out",
  approve: "Approved code",
  approve_by_policy: "Ran code without a review",
  reject: "Rejected code",
  schedule_added: "Added a schedule",
  schedule_edited: "Edited a schedule",
  schedule_removed: "Removed a schedule",
  token_created: "A token was made",
  token_revoked: "A token was revoked",
  limits_changed: "The limits were changed",
};

function usageTile([key, name, show, advice], limits) {
  const { used, limit } = limits[key];
  const share = limit ? Math.min(used / limit, 1) : 1;
  const tone = share === 1 ? "bad" : share >= NEARLY_FULL ? "unsure" : "info";
  return h(
    `div.test.${tone}`,
    h("div.card-head", h("h3", name), share === 1 && badge(tone, "At the limit")),
    h("p", h("strong", show(used)), h("span.soft", ` of ${show(limit)}`)),
    h("div.meter", h("i", { style: { width: `${share * 100}%` } })),
    note(advice),
  );
}

function limitsCard({ limits }) {
  return section(
    "Limits",
    note("Whoever runs the server can raise them."),
    h(
      "div.tests",
      LIMITS.map((row) => usageTile(row, limits)),
      h(
        "div.test",
        h("h3", "Largest upload"),
        h("strong", bytes(limits.upload_bytes.limit)),
        note("For one PDF, script or price file."),
      ),
    ),
  );
}

const eventRow = ({ event, time, address, detail }) =>
  h(
    "li",
    h(
      "span",
      EVENTS[event] ?? format.words(event),
      detail.run && [
        " in ",
        h("a", { href: `/runs/${encodeURIComponent(detail.run)}` }, `run ${detail.run}`),
      ],
    ),
    note(dotted(address, localTime(time))),
  );

function activityCard(first, readPage) {
  let cursor = first.next;
  const list = h("ul.rows.slim", first.activity.map(eventRow));
  const problems = problemPlace();
  const more = actionButton("Show older", problems, async () => {
    const page = await readPage(cursor);
    list.append(...page.activity.map(eventRow));
    more.hidden = !(cursor = page.next);
  });
  more.hidden = !cursor;
  return section("Sign-ins and decisions", null, list, problems, h("div", more));
}

function sessionCard() {
  const problems = problemPlace();
  const leave = (path) => async () => {
    await api.delete(path);
    location.assign("/sign-in?signed-out");
  };
  return section(
    "Session",
    null,
    h("p.soft", `This browser is signed in until ${localTime(session.expires)}.`),
    problems,
    h(
      "div.controls",
      actionButton("Sign out", problems, leave("/session")),
      actionButton("Sign out everywhere", problems, leave("/sessions")),
    ),
  );
}

const apiCard = ({ account }) =>
  section(
    "API",
    null,
    h(
      "p.soft",
      "A script can do all that these pages do. Get a token with ",
      h("code", `rbi token create ${account}`),
      " on the server, and read the ",
      h("a", { href: linkUrl("/openapi.json") }, "OpenAPI file"),
      ".",
    ),
  );

function deletionCard({ account }) {
  async function remove() {
    const name = textInput("confirm", { required: true });
    const isDeleted = await confirmDeletion({
      title: "Delete your account?",
      about: "All its runs, data and tokens will be deleted for good.",
      body: field(`Type ${account} to confirm`, name),
      submit() {
        if (name.value !== account) throw new Error(`That is not the name.\nType ${account}`);
        return api.delete("/account", { confirm: account });
      },
    });
    if (isDeleted) location.assign("/sign-in?deleted");
  }
  return section(
    "Delete the account",
    null,
    h("p.soft", "This removes all its runs, data and tokens, and cannot be undone."),
    h("div", plainButton("Delete the account", remove, ".wary")),
  );
}

export async function accountPage({ signal }) {
  const readPage = (cursor) =>
    api.get("/account/activity", { query: { limit: EVENTS_A_PAGE, cursor }, signal });
  const [account, activity] = await Promise.all([api.get("/account", { signal }), readPage()]);
  return [
    pageHeading("Account", ["Signed in as ", h("b", account.account), "."]),
    limitsCard(account),
    h(
      "div.with-aside",
      activityCard(activity, readPage),
      h(
        "div.stack",
        sessionCard(),
        apiCard(account),
        account.can_be_deleted && deletionCard(account),
      ),
    ),
  ];
}
