/** The queries that ran lately, on any profile. A browser that refuses storage keeps them for the visit. */

const KEY = "tracelane.queries";
const MOST_QUERIES = 30;

let ofVisit: string[] = [];

/** The latest first. */
export function recentQueries(): string[] {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(KEY) ?? "null");
    return Array.isArray(stored) ? stored.filter((each) => typeof each === "string") : ofVisit;
  } catch {
    return ofVisit;
  }
}

function store(queries: string[]): void {
  ofVisit = queries;
  try {
    localStorage.setItem(KEY, JSON.stringify(queries));
  } catch {
    // `ofVisit` has them.
  }
}

export function rememberQuery(query: string): void {
  store([query, ...recentQueries().filter((each) => each !== query)].slice(0, MOST_QUERIES));
}

export function forgetQueries(): void {
  store([]);
}
