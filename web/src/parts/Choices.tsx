import type { ReactNode } from 'react';

interface ChoicesProps {
  label: string;
  choices: [value: string, name: string][];
  chosen: string;
  onChoose(value: string): void;
}

export function Choices({ label, choices, chosen, onChoose }: ChoicesProps): ReactNode {
  return (
    <fieldset className="choices" aria-label={label}>
      {choices.map(([value, name]) => (
        <button key={value} type="button" aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** A choice that is named by its value. */
export function choiceOf(value: string): [value: string, name: string] {
  return [value, `${value.charAt(0).toUpperCase()}${value.slice(1)}`];
}
