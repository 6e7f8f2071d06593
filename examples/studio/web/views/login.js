// The sign-in form.
import * as api from '../api.js';
import { clone, find, onSubmit, values } from '../dom.js';
import { navigate } from '../navigation.js';

export function loginView() {
  const view = clone('login');
  const form = find(view, 'form');
  onSubmit(form, async () => {
    await api.signIn(values(form));
    navigate(history.state?.next ?? '/projects', { replace: true });
  });
  return view;
}
