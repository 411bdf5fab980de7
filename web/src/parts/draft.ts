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

type Value = string | boolean;
/** Only the fields that the user changed, each with what it held before. */
type Draft = Record<string, { value: Value; was: Value }>;

function initialValueOf(control: Control): Value {
  if (isBox(control)) return control.defaultChecked;
  if ('defaultValue' in control) return control.defaultValue;
  return ([...control.options].find(({ defaultSelected }) => defaultSelected) ?? control.options[0])?.value ?? '';
}

export function readDraft(name: string): Draft {
  return JSON.parse(sessionStorage.getItem(`changes ${name}`) ?? '{}');
}

export function saveDraft(name: string, form: HTMLFormElement): void {
  const fields = controlsOf(form).map((control) => {
    const field = { value: isBox(control) ? control.checked : control.value, was: initialValueOf(control) };
    return [keyOf(control), field] as const;
  });
  const changed = fields.filter(([, { value, was }]) => value !== was);
  sessionStorage.setItem(`changes ${name}`, JSON.stringify(Object.fromEntries(changed)));
}

/** The texts that the user typed into a form. */
export function typedInto(form: HTMLFormElement): string[] {
  const fields = controlsOf(form).filter(({ type }) => type === 'text' || type === 'textarea');
  return fields.flatMap((field) => (field.value.trim() && field.value !== initialValueOf(field) ? field.value : []));
}

/** A field that starts from something newer than the draft keeps that. Returns the texts that were not put back. */
export function restoreDraft(name: string, form: HTMLFormElement): string[] {
  const draft = readDraft(name);
  const outdated: string[] = [];
  for (const control of controlsOf(form)) {
    const { value, was } = draft[keyOf(control)] ?? {};
    if (value === undefined) continue;
    if (was !== initialValueOf(control)) {
      if (control.type.startsWith('text')) outdated.push(String(value));
    } else if (isBox(control)) control.checked = value === true;
    else control.value = String(value);
  }
  return outdated;
}

export function dropDraft(name: string): void {
  sessionStorage.removeItem(`changes ${name}`);
}
