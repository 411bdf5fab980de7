// What was typed into a form outlasts Escape, another page and a reload, until the form is sent.

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function controlsOf(form: HTMLFormElement): Control[] {
  return [...form.querySelectorAll<Control>('input[name]:not([type=hidden]), textarea[name], select[name]')];
}

function isBox(control: Control): control is HTMLInputElement {
  return control.type === 'checkbox';
}

function keyOf(control: Control): string {
  return isBox(control) ? `${control.name}=${control.value}` : control.name;
}

export function saveDraft(name: string, form: HTMLFormElement): void {
  const values = controlsOf(form).map((control) => [keyOf(control), isBox(control) ? control.checked : control.value]);
  sessionStorage.setItem(`draft ${name}`, JSON.stringify(Object.fromEntries(values)));
}

export function restoreDraft(name: string, form: HTMLFormElement): void {
  const values: Record<string, string | boolean> = JSON.parse(sessionStorage.getItem(`draft ${name}`) ?? '{}');
  for (const control of controlsOf(form)) {
    const value = values[keyOf(control)];
    if (typeof value === 'string') control.value = value;
    else if (value !== undefined && isBox(control)) control.checked = value;
  }
}

export function dropDraft(name: string): void {
  sessionStorage.removeItem(`draft ${name}`);
}
