// Payloads stay text from the wire to the screen: JSON.parse would round long numbers, drop the
// zero of 1.10 and reorder members.
import {h} from './dom.js';
import {number} from './format.js';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:,]|[^\s{}[\]:,"]+/g;
const MAX_SHOWN_TOKENS = 5000;
const TOKENS_BEFORE_A_MARK = 400;
const CHARACTERS_BEFORE_A_MARK = 12;
const MOST_PLACES = 20;

const opens = (token) => token === '{' || token === '[';
const closes = (token) => token === '}' || token === ']';

/** The index of the last token of the value that starts at `start`. */
function endOf(tokens, start) {
  let i = start;
  for (let depth = Number(opens(tokens[i])); depth > 0 && i < tokens.length; ) {
    i++;
    depth += opens(tokens[i]) - closes(tokens[i]);
  }
  return i;
}

/** Parses an answer of the service, but leaves each `payload` as its JSON text. */
export function parseAnswer(text) {
  const tokens = text.match(TOKEN) ?? [];
  const kept = [];
  for (let i = 0; i < tokens.length; i++) {
    if (tokens[i - 1] !== ':' || tokens[i - 2] !== '"payload"') {
      kept.push(tokens[i]);
      continue;
    }
    const start = i;
    i = endOf(tokens, start);
    kept.push(JSON.stringify(tokens.slice(start, i + 1).join('')));
  }
  return JSON.parse(kept.join(''));
}

/** The text of each element of a valid array. */
export function elements(text) {
  const tokens = text.match(TOKEN);
  const all = [];
  for (let start = 1; start < tokens.length - 1; start = endOf(tokens, start) + 2) {
    all.push(tokens.slice(start, endOf(tokens, start) + 1).join(''));
  }
  return all;
}

/**
 * Where a job's payload has a string or number that is exactly `sought`: `{total, places}`, with
 * the first few places. Each has its `token`, its `offset` in the text and its `path`; within a
 * batch's list, also the `item` that holds it and that item's `firstToken`.
 */
export function locate(job, sought) {
  const tokens = job.payload.match(TOKEN);
  const levels = [];
  const hits = [];
  let total = 0;
  let offset = 0;
  tokens.forEach((token, i) => {
    const level = levels.at(-1);
    if (opens(token)) levels.push({isList: token === '[', index: 0, firstToken: i + 1});
    else if (closes(token)) levels.pop();
    else if (token === ',') Object.assign(level, {index: level.index + 1, firstToken: i + 1});
    else if (tokens[i + 1] === ':') level.member = token;
    else if (spells(token, sought) && ++total <= MOST_PLACES) {
      hits.push({token: i, offset, length: token.length, steps: levels.map((whole) => ({...whole, whole}))});
    }
    offset += token.length;
  });
  const places = hits.map(({steps, ...place}) => {
    const list = job.batch && steps.find(({isList, whole}) => isList && whole.index + 1 === job.items);
    return {...place, path: pathOf(steps), item: list?.index, firstToken: list?.firstToken};
  });
  return {total, places};
}

function spells(token, text) {
  if (token[0] !== '"') return token === text && /^[-\d]/.test(token);
  return (token.includes('\\') ? JSON.parse(token) : token.slice(1, -1)) === text;
}

function pathOf(steps) {
  const step = ({isList, index, member}) => {
    if (isList) return `[${index}]`;
    return /^"[A-Za-z_]\w*"$/.test(member) ? `.${member.slice(1, -1)}` : `[${member}]`;
  };
  return steps.map(step).join('').replace(/^\.?/, '.');
}

export function placeName({item, path}, job) {
  return [item !== undefined && `item ${number(item + 1)} of ${number(job.items)}, `, 'at ', h('code', path)];
}

/** For compact JSON, as the service gives it. */
export function excerptAround(text, {offset, length}) {
  const start = Math.max(0, offset - CHARACTERS_BEFORE_A_MARK);
  const end = offset + length;
  return [start > 0 && '…', text.slice(start, offset), h('mark', text.slice(offset, end)), text.slice(end, end + 200)];
}

/**
 * Valid JSON text, indented and coloured. Laying out all of a large one would freeze the page, so
 * it shows the start, or what surrounds `place`.
 */
export function jsonBlock(text, label, place) {
  const tokens = text.match(TOKEN);
  const isDeep = place?.token > MAX_SHOWN_TOKENS - TOKENS_BEFORE_A_MARK;
  const from = isDeep ? place.token - TOKENS_BEFORE_A_MARK : 0;
  const to = Math.min(tokens.length, from + MAX_SHOWN_TOKENS);
  const item = place?.item === undefined ? [to, to] : [place.firstToken, endOf(tokens, place.firstToken)];
  const [before, within, after] = [[isDeep && '…'], [], []];
  let depth = 0;
  tokens.slice(0, to).forEach((token, i) => {
    const last = tokens[i - 1];
    if (closes(token)) depth--;
    if (i >= from) {
      const parts = i < item[0] ? before : i <= item[1] ? within : after;
      if (last === ',' || opens(last) !== closes(token)) (i === item[0] ? before : parts).push(`\n${'  '.repeat(depth)}`);
      parts.push(i === place?.token ? h('mark', {key: place.path}, token) : coloured(token, tokens[i + 1]));
    }
    if (opens(token)) depth++;
  });
  const block = h('pre.code', {tabindex: 0, role: 'region', 'aria-label': label}, before, within.length > 0 && h('span.item', within), after);
  block.normalize();
  const part = isDeep ? 'the part around the mark' : 'its start';
  return [block, to - from < tokens.length && h('footer', `Only ${part} is shown. Download it for the rest.`)];
}

function coloured(token, next) {
  if ('{}[]:,'.includes(token)) return token === ':' ? ': ' : token;
  return h(`span.${next === ':' ? 'member' : token[0] === '"' ? 'string' : 'literal'}`, token);
}
