// Numbers and times, as people read them.

export const NONE = '–';

const WHOLE = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const FINE = new Intl.NumberFormat('en', {maximumFractionDigits: 1});
const UNITS = [['d', 86_400], ['h', 3600], ['m', 60], ['s', 1]];

export const STATUSES = {
  scheduled: 'Scheduled',
  ready: 'Ready',
  in_flight: 'In flight',
  completed: 'Completed',
  dead: 'Dead',
};

/** By a job's `waiting_for`. */
export const WAITS = {
  run_at: 'its time to run',
  max_delay: 'its batch to fill',
  quiet: 'a quiet time',
  min_interval: 'its key’s interval',
  backoff: 'its retry or snooze',
  order_key: 'its order key',
  pause: 'the queue to resume',
  throttle: 'a throttle to end',
  rate: 'a rate limit',
  concurrency: 'a concurrency limit',
  worker: 'a worker',
};

/** Null stands for a figure that is not known. */
export function number(value) {
  return value === null ? NONE : (value < 10 ? FINE : WHOLE).format(value);
}

export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function byteSize(bytes) {
  return bytes < 100_000 ? count(bytes, 'byte') : `${FINE.format(bytes / 1e6)} MB`;
}

/** The two largest units: `3m 20s`. */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.floor(ms / 1000);
  const index = UNITS.findIndex(([, size]) => seconds >= size);
  const [unit, size] = UNITS[index];
  const [smallUnit, smallSize] = UNITS[index + 1] ?? ['', 1];
  const rest = Math.floor((seconds % size) / smallSize);
  return `${number(Math.floor(seconds / size))}${unit}${rest ? ` ${rest}${smallUnit}` : ''}`;
}

export function relative(time, now) {
  if (Math.abs(time - now) < 1000) return 'now';
  return time > now ? `in ${duration(time - now)}` : `${duration(now - time)} ago`;
}

export function clockTime(time) {
  return new Date(time).toLocaleTimeString('en', {hourCycle: 'h23'});
}

export function fullTime(time) {
  return new Date(time).toLocaleString('en', {dateStyle: 'medium', timeStyle: 'long', hourCycle: 'h23'});
}

export function sum(list, figure) {
  return list.reduce((total, element) => total + figure(element), 0);
}
