import { useSearchParams } from 'wouter';

/** A choice that is kept in the address, so that it can be linked. */
export function useParameter(name: string): [string | undefined, (value: string) => void] {
  const [parameters, setParameters] = useSearchParams();
  function set(value: string): void {
    const next = new URLSearchParams(parameters);
    if (value) next.set(name, value);
    else next.delete(name);
    setParameters(next, { replace: true });
  }
  return [parameters.get(name) || undefined, set];
}
