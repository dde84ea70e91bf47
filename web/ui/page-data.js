// The account's price data.

import { api } from "./api.js";
import { PRICE_TYPES, uploadData } from "./data-upload.js";
import { confirmDeletion } from "./dialog.js";
import { acceptDrops, fileButton, plainButton } from "./forms.js";
import { badge, format, h, note } from "./report.js";
import { reload } from "./router.js";
import { blank, pageHeading, toast, warningNotices } from "./states.js";
import { bytes, describeBars, dotted } from "./words.js";

const KINDS = { added: "Uploaded", fetched: "Fetched", sample: "Sample" };

async function remove({ spec }) {
  const isDeleted = await confirmDeletion({
    title: `Delete ${spec}?`,
    about: "Runs keep the bars that they were tested on, but cannot be rerun on this data.",
    submit: () => api.delete(`/data/${encodeURIComponent(spec)}`),
  });
  if (!isDeleted) return;
  toast(`${spec} is deleted.`);
  reload();
}

function dataRow(data) {
  const { spec, kind } = data;
  const deletion = kind !== "sample" && plainButton("Delete", () => remove(data), ".quiet");
  if (deletion) deletion.ariaLabel = `Delete ${spec}`;
  const link = (path, text) => {
    const href = `${path}?data=${encodeURIComponent(spec)}`;
    return h("a.button", { href, "aria-label": `${text}: ${spec}` }, text);
  };
  return h(
    "li",
    h(
      "div",
      h("b", spec),
      " ",
      badge(kind === "sample" ? "plain" : "info", KINDS[kind]),
      note(dotted(describeBars(data), data.note, format.values(data.settings))),
    ),
    h("div.controls", deletion, !data.rates && [link("/runs", "Runs"), link("/", "Test on it")]),
  );
}

export async function dataPage({ signal }) {
  const [account, { data, warnings }] = await Promise.all([
    api.get("/account", { signal }),
    api.get("/data", { signal }),
  ]);
  const upload = (file) => uploadData(file, account, data).then((added) => added && reload());
  const most = bytes(account.limits.upload_bytes.limit);
  const zone = h(
    "div.drop-zone",
    blank(
      {
        picture: "data",
        title: "Add your own bars",
        text: `Drop a CSV, Excel, JSON or Parquet file of up to ${most}, zipped or not, with bars, closes or returns, of one instrument or many. Exports from Yahoo, TradingView, MetaTrader and Binance work as they are. So do files of funding or interest rates.`,
      },
      fileButton("Choose a price file", PRICE_TYPES, upload),
    ),
  );
  acceptDrops(zone, signal, upload);
  return [
    pageHeading("Data", "The prices that your strategies are tested on."),
    warningNotices(warnings),
    zone,
    h("ul.card.flush.rows.data-sets", { "aria-label": "Data sets" }, data.map(dataRow)),
  ];
}
