// Line charts of a series. Each starts at zero, and leaves a hole where nothing is known.
import {h, svg} from './dom.js';
import {clockTime, duration, number} from './format.js';
import {GAP_MS, KEPT_MS, steadyNow} from './history.js';

const SIZE = 100;
const MINUTE = 60_000;
const NAMES = {backlog: 'waiting', enqueued: 'in', completed: 'done', batch: 'items a job'};

/** A small chart for beside the figure that it shows. */
export function sparkline(series, figures) {
  const scale = fit(series.points, figures);
  return canvas('spark', {'aria-hidden': 'true'}, lines(series.points, figures, scale));
}

/** A chart with axes, which gives a point's figures on hover. */
export function chart(series, figures, label) {
  const scale = fit(series.points, figures);
  const grid = svg('path.grid', {d: `M0 0H${SIZE}M0 ${SIZE / 2}H${SIZE}`});
  const readouts = series.points.map((point, i) => {
    const from = scale.x(series.points[i - 1]?.at ?? point.at);
    const values = figures.map((figure) => `${number(point[figure])} ${NAMES[figure]}`).join(', ');
    const time = clockTime(Date.now() - steadyNow() + point.at);
    const box = {key: point.at, x: from, width: scale.x(point.at) - from, height: SIZE};
    return svg('rect.readout', box, svg('title', `${time}: ${values}`));
  });
  return h('div.chart',
    h('div.y-axis', {'aria-hidden': 'true'}, [scale.top, scale.top / 2, 0].map((value) => h('span', number(value)))),
    canvas('plot', {role: 'img', 'aria-label': label}, [grid, lines(series.points, figures, scale), readouts]),
    h('div.x-axis', {'aria-hidden': 'true'}, h('span', `${duration(scale.span)} ago`), h('span', 'now')));
}

function canvas(kind, attributes, content) {
  const box = {viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none', ...attributes};
  return svg(`svg.${kind}`, box, svg('path.grid', {d: `M0 ${SIZE}H${SIZE}`}), content);
}

function fit(points, figures) {
  const end = points.at(-1)?.at ?? 0;
  const minutes = Math.ceil((end - (points[0]?.at ?? 0)) / MINUTE);
  const span = Math.min(KEPT_MS, Math.max(1, minutes) * MINUTE);
  const highest = Math.max(1, ...points.flatMap((point) => figures.map((figure) => point[figure] ?? 0)));
  const magnitude = 10 ** Math.floor(Math.log10(highest));
  const top = [1.2, 1.6, 2, 3, 4, 6, 8, 10].map((step) => step * magnitude).find((value) => value >= Math.max(2, highest));
  return {
    span,
    top,
    x: (at) => Number((SIZE * (1 - (end - at) / span)).toFixed(2)),
    y: (value) => Number((SIZE * (1 - value / top)).toFixed(2)),
  };
}

function lines(points, figures, scale) {
  return figures.map((figure) => {
    let line = '';
    let area = '';
    for (const run of unbroken(points, figure)) {
      const corners = run.map((point) => `${scale.x(point.at)} ${scale.y(point[figure])}`).join('L');
      line += `M${corners}h0`;
      area += `M${corners}V${SIZE}H${scale.x(run[0].at)}Z`;
    }
    return svg(`g.${figure}`, svg('path.area', {d: area}), svg('path.line', {d: line}));
  });
}

function unbroken(points, figure) {
  const runs = [];
  points.forEach((point, i) => {
    if (point[figure] === null) return;
    const before = points[i - 1];
    if (before && before[figure] !== null && point.at - before.at <= GAP_MS) runs.at(-1).push(point);
    else runs.push([point]);
  });
  return runs;
}
