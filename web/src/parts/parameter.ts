import { useSearchParams } from 'wouter';

/** A choice that is kept in the address, so that it can be linked. Setting it drops the choices that `outdates` names. */
export function useParameter(name: string, outdates: string[] = []): [string | undefined, (value: string) => void] {
  const [parameters, setParameters] = useSearchParams();
  function set(value: string): void {
    const next = new URLSearchParams(parameters);
    for (const other of [name, ...outdates]) next.delete(other);
    if (value) next.set(name, value);
    setParameters(next, { replace: true });
  }
  return [parameters.get(name) || undefined, set];
}
