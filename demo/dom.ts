export function byId<E extends HTMLElement>(id: string): E {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element as E;
}

/** A browser may refuse storage, as in a sandboxed frame. Then nothing is remembered. */
export const preferences = {
  get(name: string): string | null {
    try {
      return localStorage.getItem(`tracelane.${name}`);
    } catch {
      return null;
    }
  },
  set(name: string, value: string): void {
    try {
      localStorage.setItem(`tracelane.${name}`, value);
    } catch {
      // The choice still holds until the page closes.
    }
  },
};
