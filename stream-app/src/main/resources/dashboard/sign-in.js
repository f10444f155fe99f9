// Asks for the service's bearer token.
import {refresh} from './actions.js';
import {token} from './api.js';
import {h} from './dom.js';

export function signIn(wasRefused) {
  function onsubmit(event) {
    event.preventDefault();
    token.set(event.target.elements.token.value.trim());
    event.target.reset();
    refresh();
  }
  return h('form.card.sign-in', {onsubmit},
    h('h1', 'Sign in'),
    h('p.muted', 'Give this service’s ', h('code', '--http-token'), ' or its ', h('code', '--http-read-token'), '. It is kept until you close this tab.'),
    h('label', 'Token', h('input', {
      name: 'token',
      type: 'password',
      required: true,
      pattern: ' *[!-~]+ *',
      title: 'A token is printable ASCII with no spaces',
      autocomplete: 'current-password',
    })),
    h('p.late', {role: 'alert'}, wasRefused && 'That token is wrong.'),
    h('button.primary', 'Sign in'));
}
