// `make lint` installs these modules, and names their folder in NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

const scripts = (folder, names) => names.split(/\s+/).map((name) => `${folder}/${name}.js`);

// These are not linted. Every other file is: add none to the lists.
const EXEMPT_ASSETS = `
  report-code report-dom report-equity report-exports report-format report-forward-chart
  report-forward-lists report-forward report-luck report-main report-metrics report-months
  report-pane report-price report-series report-spec report-summary report-sweep report-trades
  report-viewport`;
const EXEMPT_UI = `
  api compare-chart compare-picker data-input data-upload dialog examples forms icons main
  page-account page-compare page-data page-new page-run page-runs page-schedules renew router
  run-actions run-forward run-heading run-journal run-result run-review run-selection run-stages
  run-standing run-stopped run-stream run-table schedule-actions schedule-watch settings-input
  sign-in source-input states sweep-input theme timing words`;

module.exports = [
  {
    ignores: [
      "build/",
      ...scripts("web/assets", EXEMPT_ASSETS.trim()),
      ...scripts("web/ui", EXEMPT_UI.trim()),
    ],
  },
  js.configs.recommended,
  {
    files: ["web/**/*.js"],
    languageOptions: { globals: { ...globals.browser, Dygraph: "readonly" } },
  },
  // The report joins these into one script. Name what they share in `global` and `exported` comments.
  { files: ["web/assets/*.js"], languageOptions: { sourceType: "script" } },
];
