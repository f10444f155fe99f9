// Questions and notices that appear over the page.
import {h} from './dom.js';

const TOAST_MS = 6000;

/** Shows a modal dialog. Resolves, once it has closed, to the value that it was closed with. */
export function modal(title, ...content) {
  const dialog = h('dialog', {'aria-labelledby': 'dialog-title'}, h('h2', {id: 'dialog-title'}, title), content);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export function closeWith(value) {
  return (event) => event.target.closest('dialog').close(value);
}

/** Cancel has the focus, so a stray Enter changes nothing. */
export async function confirmed(title, detail, verb, tone) {
  const buttons = h('div.actions',
    h('button', {autofocus: true, onclick: closeWith('')}, 'Cancel'),
    h(`button.${tone}`, {onclick: closeWith('yes')}, verb));
  return (await modal(title, h('p', detail), buttons)) === 'yes';
}

/** Resolves to the values of the fields, or to null if the user declines. */
export async function ask(title, detail, verb, fields) {
  function onsubmit(event) {
    event.preventDefault();
    closeWith('yes')(event);
  }
  const form = h('form', {onsubmit}, h('p', detail), fields,
    h('div.actions', h('button', {type: 'button', onclick: closeWith('')}, 'Cancel'), h('button.primary', verb)));
  const closed = modal(title, form);
  form.querySelector('[autofocus]').select();
  return (await closed) === 'yes' ? Object.fromEntries(new FormData(form)) : null;
}

/** For when what a dialog was about has left the screen. It counts as declined. */
export function closeDialogs() {
  document.querySelectorAll('dialog').forEach((dialog) => dialog.close(''));
}

export function notify(...content) {
  const toast = h('div.toast', h('span', content));
  document.getElementById('toasts').append(toast);
  setTimeout(() => toast.remove(), TOAST_MS);
}

/** Stays until it is dismissed. */
export function complain(message) {
  const toast = h('div.toast.bad', {role: 'alert'},
    h('span', message), h('button.quiet', {onclick: () => toast.remove()}, 'Dismiss'));
  document.getElementById('toasts').append(toast);
}
