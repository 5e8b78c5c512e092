// Draws a spec into an element, with each of the browser's libraries.
const has = (spec, tag) => spec.tags.includes(tag);
const nth = (list, index) => list[index % list.length];
const places = (spec, one) => one.x.map((x) => (spec.labels.length ? spec.labels[Math.round(x)] : spec.x_scale === "time" ? x * 1000 : x));
const twinned = (spec) => spec.series.some((one) => one.right);
const DASHES = [[], [6, 4], [2, 3], [8, 3, 2, 3]];

const programs = {
  plotly(element, spec) {
    const own = spec.colours, lying = has(spec, "horizontal"), [along, up] = lying ? "yx" : "xy";
    const font = (part) => ({ color: own[part] });
    const trace = (one) => ({
      name: one.name, [along]: places(spec, one), [up]: one.y, yaxis: one.right ? "y2" : "y", textfont: font("value"),
      ...(has(spec, "error_bars") && { [`error_${up}`]: { array: one.y.map((y, i) => Math.abs(y) * one.reach[i]), color: own.whisker } }),
      ...(one.kind === "bar"
        ? { type: "bar", orientation: lying ? "h" : "v", marker: { color: one.colour, opacity: spec.alpha }, text: has(spec, "value_labels") ? one.y : undefined }
        : {
            mode: one.kind === "scatter" ? "markers" : one.marker ? "lines+markers" : "lines",
            line: { color: one.colour, width: one.width, dash: nth(["solid", "dash", "dot", "dashdot"], one.dash), shape: has(spec, "steps") ? "hv" : has(spec, "smooth") ? "spline" : "linear" },
            marker: { color: one.colour, size: one.size, symbol: nth(["circle", "circle", "diamond", "square", "x", "cross"], one.marker) + (one.hollow ? "-open" : "") },
            ...(one.kind === "area" && (has(spec, "stacked") ? { stackgroup: "a" } : { fill: "tozeroy" })),
          }),
    });
    const axis = (name, scale, title, way) => ({
      type: { time: "date" }[scale] ?? scale, title: { text: title, font: font("axis_title") }, tickfont: font(`${name}_tick`), automargin: true,
      showgrid: has(spec, `grid_${way}`), gridcolor: own.grid, zerolinecolor: own.grid, linecolor: own.axis, tickcolor: own.axis,
      showline: spec.rolls[1] < 0.3, mirror: spec.rolls[1] < 0.12, ticks: spec.rolls[1] < 0.3 ? "outside" : "",
    });
    const pie = { type: "pie", labels: spec.series.map((one) => one.name), values: spec.series.map((one) => one.y[0]),
      marker: { colors: spec.series.map((one) => one.colour) }, hole: has(spec, "holed") ? 0.5 : 0, textfont: font("value") };
    return Plotly.newPlot(element, spec.kind === "pie" ? [pie] : spec.series.map(trace), {
      width: spec.width, height: spec.height, paper_bgcolor: own.paper, plot_bgcolor: own.panel, font: { family: spec.font, size: spec.em },
      margin: { l: 20, r: 20, b: 20, t: 3.5 * spec.em }, title: { text: spec.legend === "top" ? "" : spec.titles[0], font: font("title") },
      barmode: has(spec, "stacked") ? "stack" : spec.kind === "histogram" ? "overlay" : "group", showlegend: !!spec.legend,
      legend: { font: font("legend"), bgcolor: "rgba(0,0,0,0)", ...{ top: { orientation: "h", y: 1.02, yanchor: "bottom" }, bottom: { orientation: "h", y: -0.3 } }[spec.legend] },
      [`${along}axis`]: axis(along, spec.x_scale, spec.titles[1], "c"), [`${up}axis`]: axis(up, spec.y_scale, spec.titles[2], "v"),
      ...(twinned(spec) && { yaxis2: { ...axis("y", "linear", spec.titles[3], ""), overlaying: "y", side: "right" } }),
    }, { staticPlot: true });
  },

  async vega(element, spec) {
    const own = spec.colours, first = spec.series[0], [along, up] = has(spec, "horizontal") ? "yx" : "xy";
    const names = spec.series.map((one) => one.name), legend = spec.legend ? { orient: spec.legend, title: spec.rolls[0] < 0.6 ? "series" : null } : null;
    const by = (range) => ({ field: "name", type: "nominal", scale: { domain: names, range }, legend });
    const axis = (name, scale, title, way) => ({
      type: { category: "nominal", time: "temporal" }[scale] ?? "quantitative", sort: null, title: title || null,
      scale: scale === "log" ? { type: "log" } : scale === "time" ? { type: "utc" } : scale === "linear" && way === "c" ? { zero: false } : {},
      axis: { grid: has(spec, `grid_${way}`), labelColor: own[`${name}_tick`], ...(name === "x" && !has(spec, "turned") && { labelAngle: 0 }) },
    });
    const encoding = spec.kind === "pie" ? { theta: { field: "y", type: "quantitative" } } : {
      [along]: { field: "x", ...axis(along, spec.x_scale, spec.titles[1], "c") },
      [up]: { field: "y", stack: has(spec, "stacked") || null, ...axis(up, spec.y_scale, spec.titles[2], "v") },
      ...(spec.kind === "bar" && !has(spec, "stacked") && { [`${along}Offset`]: { field: "name", sort: names } }),
      ...(spec.kind === "scatter" && { shape: by(spec.series.map((one) => nth(["circle", "circle", "square", "diamond", "cross"], one.marker))) }),
    };
    const mark = {
      pie: { type: "arc", innerRadius: has(spec, "holed") * spec.height / 5 }, bar: { type: "bar" }, area: { type: "area", opacity: spec.alpha },
      scatter: { type: "point", filled: !first.hollow, size: first.size ** 2 },
      line: { type: "line", point: !!first.marker, strokeWidth: first.width, interpolate: has(spec, "steps") ? "step-after" : has(spec, "smooth") ? "monotone" : "linear" },
    }[first.kind];
    const sizes = { labelFontSize: spec.em, titleFontSize: 1.1 * spec.em };
    const compiled = vegaLite.compile({
      width: spec.width - 10, height: spec.height - 10, autosize: "fit", background: own.paper, title: spec.titles[0] || undefined, mark,
      data: { values: spec.series.flatMap((one) => places(spec, one).map((x, i) => ({ x, y: one.y[i], name: one.name }))) },
      encoding: { ...encoding, color: by(spec.series.map((one) => one.colour)) },
      config: {
        font: spec.font, view: { fill: own.panel, stroke: own.grid }, title: { color: own.title, fontSize: 1.3 * spec.em },
        axis: { ...sizes, gridColor: own.grid, domainColor: own.axis, tickColor: own.axis, titleColor: own.axis_title },
        legend: { ...sizes, labelColor: own.legend, titleColor: own.note },
      },
    });
    element.innerHTML = await new vega.View(vega.parse(compiled.spec), { renderer: "none" }).toSVG();
  },

  echarts(element, spec) {
    const own = spec.colours, lying = has(spec, "horizontal"), [along, up] = lying ? "yx" : "xy", em = spec.em;
    const text = (part, scale = 1) => ({ color: own[part], fontSize: em * scale, fontFamily: spec.font });
    const axis = (name, scale, title, way) => ({
      type: { linear: "value" }[scale] ?? scale, name: title, nameTextStyle: text("axis_title"), scale: way === "c",
      ...(spec.rolls[0] < 0.5 && { nameLocation: "middle", nameGap: 2.2 * em }), boundaryGap: scale === "category" && spec.kind !== "area",
      axisLabel: { ...text(`${name}_tick`), hideOverlap: true, rotate: name === "x" && has(spec, "turned") && spec.rolls[1] < 0.6 ? 45 : 0 },
      axisLine: { lineStyle: { color: own.axis } }, splitLine: { show: has(spec, `grid_${way}`), lineStyle: { color: own.grid } },
    });
    const trace = (one) => ({
      name: one.name, type: one.kind === "area" ? "line" : one.kind, color: one.colour, yAxisIndex: +one.right,
      data: places(spec, one).map((x, i) => (lying ? [one.y[i], x] : [x, one.y[i]])), stack: has(spec, "stacked") && one.kind !== "line" ? "a" : undefined,
      showSymbol: !!one.marker, showAllSymbol: true, symbolSize: one.size, symbol: one.hollow || !one.marker ? "emptyCircle" : nth(["circle", "circle", "rect", "diamond"], one.marker),
      lineStyle: { width: one.width, type: nth(["solid", "dashed", "dotted"], one.dash) }, smooth: has(spec, "smooth"), step: has(spec, "steps") && "end",
      areaStyle: one.kind === "area" ? { opacity: spec.alpha } : undefined, itemStyle: { borderRadius: spec.rolls[2] < 0.3 ? 4 : 0 },
      label: { show: has(spec, "value_labels"), position: has(spec, "stacked") ? "inside" : lying ? "right" : "top", ...text("value") }, labelLayout: { hideOverlap: true },
    });
    const pie = { type: "pie", radius: [has(spec, "holed") ? "35%" : 0, "58%"], label: { show: spec.rolls[2] < 0.5, formatter: "{d}%", ...text("value") },
      labelLine: { lineStyle: { color: own.frame } }, data: spec.series.map((one) => ({ name: one.name, value: one.y[0], itemStyle: { color: one.colour } })) };
    const values = axis(up, spec.y_scale, spec.titles[2], "v"), side = spec.legend === "right";
    echarts.init(element, null, { renderer: "svg" }).setOption({
      animation: false, useUTC: true, backgroundColor: own.paper, title: { text: spec.legend === "top" ? "" : spec.titles[0], textStyle: text("title", 1.4), left: 5, top: 5 },
      legend: { show: !!spec.legend, textStyle: text("legend"), ...(side ? { orient: "vertical", right: 5, top: "middle" } : { [spec.legend]: 5 }) },
      ...(spec.kind === "pie" ? { series: [pie] } : {
        grid: { show: true, backgroundColor: own.panel, borderWidth: 0, left: 3 * em, top: 4.5 * em, bottom: 5 * em, right: side ? "30%" : 2 * em },
        [`${along}Axis`]: axis(along, spec.x_scale, spec.titles[1], "c"), series: spec.series.map(trace),
        [`${up}Axis`]: twinned(spec) ? [values, axis("y", "linear", spec.titles[3], "")] : values,
      }),
    });
  },

  recharts(element, spec) {
    const R = Recharts, make = React.createElement, own = spec.colours, lying = has(spec, "horizontal");
    const text = (part) => ({ fill: own[part], fontSize: spec.em }), still = { isAnimationActive: false };
    const rows = new Map();
    spec.series.forEach((one, s) => places(spec, one).forEach((x, i) => rows.set(x, { x, ...rows.get(x), [`y${s}`]: one.y[i] })));
    const bare = spec.rolls[0] < 0.5 ? { axisLine: false, tickLine: false } : {};
    const along = { dataKey: "x", type: spec.labels.length ? "category" : "number", domain: ["auto", "auto"], scale: spec.x_scale === "log" ? "log" : "auto" };
    const up = { type: "number", ...(spec.y_scale === "log" && { scale: "log", domain: ["auto", "auto"] }) };
    const trace = (one, s) => make({ bar: R.Bar, area: R.Area }[one.kind] ?? R.Line, {
      ...still, dataKey: `y${s}`, name: one.name, stackId: has(spec, "stacked") ? "a" : undefined, label: has(spec, "value_labels") && { ...text("value"), position: has(spec, "stacked") ? "center" : lying ? "right" : "top" },
      ...(one.kind === "bar" ? { fill: one.colour, radius: spec.rolls[1] < 0.5 ? 4 : 0 } : {
        stroke: one.colour, strokeWidth: one.width, strokeDasharray: nth(DASHES, one.dash).join(" ") || undefined, connectNulls: true,
        type: has(spec, "steps") ? "stepAfter" : has(spec, "smooth") ? "monotone" : "linear", ...(one.kind === "area" && { fill: one.colour, fillOpacity: spec.alpha }),
        dot: !!one.marker && { r: one.size / 2, fill: one.hollow ? own.paper : one.colour, strokeDasharray: "" } }),
    });
    const legend = spec.legend && make(R.Legend, { ...(spec.legend === "right" ? { layout: "vertical", align: "right", verticalAlign: "middle" } : { verticalAlign: spec.legend, height: 2.5 * spec.em }),
      formatter: (name) => make("span", { style: { color: own.legend, fontSize: spec.em } }, name) });
    const size = { width: spec.width, height: spec.height, margin: { top: 15, right: 25, bottom: 10, left: 10 } };
    const slices = spec.series.map((one) => ({ name: one.name, value: one.y[0], fill: one.colour }));
    const chart = spec.kind === "pie"
      ? make(R.PieChart, size, make(R.Pie, { ...still, data: slices, dataKey: "value", innerRadius: has(spec, "holed") ? "55%" : 0 }), legend)
      : make(R.ComposedChart, { ...size, data: [...rows.values()].sort((a, b) => a.x - b.x || 0), layout: lying ? "vertical" : "horizontal" },
          make(R.CartesianGrid, { fill: own.panel, stroke: own.grid, horizontal: has(spec, "grid_v"), vertical: has(spec, "grid_c"), strokeDasharray: spec.rolls[2] < 0.5 ? "3 3" : undefined }),
          make(R.XAxis, { ...(lying ? up : along), ...bare, stroke: own.axis, tick: text("x_tick") }),
          make(R.YAxis, { ...(lying ? along : up), ...bare, stroke: own.axis, tick: text("y_tick"), width: (lying ? 10 : 5) * spec.em }),
          legend, ...spec.series.map(trace));
    ReactDOM.flushSync(() => ReactDOM.createRoot(element).render(chart));
  },

  chartjs(element, spec) {
    const own = spec.colours, [along, up] = has(spec, "horizontal") ? "yx" : "xy", canvas = element.appendChild(document.createElement("canvas"));
    Object.assign(canvas, { width: spec.width, height: spec.height });
    Object.assign(Chart.defaults.font, { family: spec.font, size: spec.em });
    const axis = (name, scale, title, way) => ({
      type: { log: "logarithmic" }[scale] ?? scale, stacked: has(spec, "stacked"), title: { display: !!title, text: title, color: own.axis_title },
      ticks: { color: own[`${name}_tick`] }, grid: { display: has(spec, `grid_${way}`), color: own.grid }, border: { color: own.axis },
    });
    const tint = (one, alpha) => one.colour + Math.round(255 * alpha).toString(16).padStart(2, "0");
    const trace = (one) => ({
      type: one.kind === "bar" ? "bar" : "line", label: one.name, data: places(spec, one).map((x, i) => ({ [along]: x, [up]: one.y[i] })), yAxisID: one.right ? "y2" : "y",
      borderColor: one.colour, backgroundColor: tint(one, one.kind === "line" || has(spec, "outlined") ? 0.5 : spec.alpha), order: +(one.kind === "bar"),
      borderWidth: one.kind === "bar" ? 0 : one.width, showLine: one.kind !== "scatter", borderDash: nth(DASHES, one.dash), pointRadius: one.marker && one.size / 2,
      tension: 0.4 * has(spec, "smooth"), stepped: has(spec, "steps"), fill: one.kind === "area" && (has(spec, "stacked") ? "stack" : true), borderRadius: spec.rolls[1] < 0.3 ? 4 : 0,
    });
    const ground = { id: "ground", beforeDraw: ({ ctx, chartArea: area }) => {
      ctx.fillStyle = own.paper;
      ctx.fillRect(0, 0, spec.width, spec.height);
      ctx.fillStyle = own.panel;
      ctx.fillRect(area.left, area.top, area.width, area.height);
    } };
    const pie = spec.kind === "pie", slices = { data: spec.series.map((one) => one.y[0]), backgroundColor: spec.series.map((one) => one.colour) };
    const chart = new Chart(canvas, {
      type: !pie ? "bar" : has(spec, "holed") ? "doughnut" : "pie", plugins: [ground],
      data: pie ? { labels: spec.series.map((one) => one.name), datasets: [slices] } : { labels: spec.labels, datasets: spec.series.map(trace) },
      options: {
        animation: false, responsive: false, indexAxis: along, layout: { padding: 6 },
        plugins: { title: { display: !!spec.titles[0], text: spec.titles[0], color: own.title },
          legend: { display: !!spec.legend, position: spec.legend, labels: { color: own.legend, usePointStyle: spec.rolls[0] < 0.3 } } },
        scales: pie ? {} : { [along]: { ...axis(along, spec.x_scale, spec.titles[1], "c"), offset: spec.series[0].kind === "bar" }, [up]: { ...axis(up, spec.y_scale, spec.titles[2], "v"), beginAtZero: spec.series[0].kind === "bar" },
          ...(twinned(spec) && { y2: { ...axis("y", "linear", spec.titles[3], ""), position: "right" } }) },
      },
    });
    addEventListener("beforeprint", () => chart.draw()); // what a canvas draws then is printed as paths
  },
};

async function drawAll(program, specs) {
  for (const spec of specs) {
    const element = document.body.appendChild(document.createElement("div"));
    element.style.cssText = `width:${spec.width}px;height:${spec.height}px;background:${spec.colours.paper};font-family:"${spec.font}";break-after:page;overflow:hidden`;
    await Promise.resolve().then(() => programs[program](element, spec)).catch(console.error);
  }
  await new Promise((done) => setTimeout(done, 100));
}
