// Calls the service. Paths are relative, so that the dashboard works under a proxy's prefix.
import {parseAnswer} from './json.js';

// The service answers a read, or says why it cannot, within 10 seconds.
const READ_TIMEOUT_MS = 15_000;

export class ApiError extends Error {
  /** `status` is 0 if no answer came. */
  constructor(status, message, answer = null) {
    super(message);
    this.answer = answer;
    this.status = status;
  }
}

/** One value in the browser's storage. Services behind one proxy share an origin, but never this. */
export function stored(storage, name) {
  const key = `sheaf.${name} ${location.pathname}`;
  return {get: () => storage.getItem(key), set: (value) => storage.setItem(key, value), forget: () => storage.removeItem(key)};
}

/** The bearer token lasts as long as the tab. */
export const token = stored(sessionStorage, 'token');

/** A browser resolves these two names before it sends a path. */
export function fitsInPath(name) {
  return name !== '.' && name !== '..';
}

export function segment(name) {
  if (!fitsInPath(name)) throw new Error(`a browser cannot put the name "${name}" in a path; use the sheaf command`);
  return encodeURIComponent(name);
}

/** A path with those of the parameters that have a value. */
export function withQuery(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${path}?${query}` : path;
}

export function get(path, parameters) {
  return call(withQuery(path, parameters), {signal: AbortSignal.timeout(READ_TIMEOUT_MS)});
}

/** An answer as a Blob, unparsed. It has no time limit, since a large one waits its turn. */
export function getFile(path) {
  return call(path, {}, true);
}

export function post(path, parameters, body) {
  return call(withQuery(path, parameters), {method: 'POST', body});
}

export function patch(path, parameters, changes) {
  return call(withQuery(path, parameters), {method: 'PATCH', body: JSON.stringify(changes)});
}

export function remove(path, parameters) {
  return call(withQuery(path, parameters), {method: 'DELETE'});
}

/** Turns the failure of a call for something that does not exist into null. */
export function nullIfMissing(error) {
  if (error.status === 404) return null;
  throw error;
}

async function call(url, options, asFile = false) {
  const headers = {Accept: 'application/json'};
  if (options.body) headers['Content-Type'] = 'application/json';
  if (token.get()) headers.Authorization = `Bearer ${token.get()}`;
  let response;
  let text;
  try {
    response = await fetch(url, {...options, headers});
    if (asFile && response.ok) return await response.blob();
    text = await response.text();
  } catch (error) {
    const late = error.name === 'TimeoutError';
    throw new ApiError(0, late ? 'no answer came in time' : 'this instance cannot be reached');
  }
  if (response.status === 204) return null;
  const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
  const answer = isJson ? parseAnswer(text) : null;
  if (response.ok && answer) return answer;
  throw new ApiError(response.status, answer?.error ?? `an answer with status ${response.status} did not come from Sheaf`, answer);
}
