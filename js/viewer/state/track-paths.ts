import type { TraceInfo, Track } from "../../engine/types.js";

/** Names tracks in a way that outlives ids: by host, process and name, and turn among namesakes. */
export class TrackPaths {
  readonly #pathById = new Map<number, string>();
  readonly #idByPath = new Map<string, number>();

  constructor(info: TraceInfo, tracks: Iterable<Track>) {
    const hostNames = new Map(info.hosts.map(({ id, name }) => [id, name]));
    const processNames = new Map(info.processes.map(({ id, name }) => [id, name]));
    const turns = new Map<string, number>();
    for (const { id, host, process, name } of tracks) {
      const plainPath = [hostNames.get(host), processNames.get(process), name].join("|");
      const turn = (turns.get(plainPath) ?? 0) + 1;
      turns.set(plainPath, turn);
      const path = turn === 1 ? plainPath : `${plainPath}|${turn}`;
      this.#pathById.set(id, path);
      this.#idByPath.set(path, id);
    }
  }

  pathOf(id: number): string {
    return this.#pathById.get(id) ?? "";
  }

  idOf(path: string): number | undefined {
    return this.#idByPath.get(path);
  }
}
