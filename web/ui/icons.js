// Line icons on a grid of 24. They only decorate: the words beside them carry the meaning.

const SVG = "http://www.w3.org/2000/svg";
const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PATHS = {
  account: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20c1-3 3.5-4.5 7.5-4.5s6.5 1.5 7.5 4.5",
  alert: `${RING}M12 7.5v5.5M12 16.4v.1`,
  back: "M14 6l-6 6 6 6",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  check: "M5.5 12.5l4.5 4.5 8.5-9.5",
  clock: `${RING}M12 7v5l3.5 2`,
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  data: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 10v9",
  file: "M6 3h8l4 4v14H6zM13.5 3v4.5H18M9 13h6M9 16.5h4",
  list: "M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.1M4.5 12h.1M4.5 17.5h.1",
  plus: "M12 5v14M5 12h14",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5L20 20",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M4 15v5h16v-5",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
