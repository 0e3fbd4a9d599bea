/** Questions that people ask of a profile. One is offered only where its tables have rows. */

export interface Example {
  title: string;
  tables: readonly string[];
  query: string;
}

export const EXAMPLES: readonly Example[] = [
  {
    title: "Which names take the most time of their own?",
    tables: ["events"],
    query: `SELECT name, count(*) AS calls, sum(self_ms) AS self_ms,
       median(duration_ms) AS median_ms, min(id) AS event
FROM events
GROUP BY name
ORDER BY self_ms DESC
LIMIT 100`,
  },
  {
    title: "Which long kernels have a small grid?",
    tables: ["kernels"],
    query: `SELECT name, duration_ms, grid_size, block_size, op, module, id
FROM kernels
WHERE duration_ms > 0.1 AND grid_size < 128
ORDER BY duration_ms DESC`,
  },
  {
    title: "Which ops launch many tiny kernels?",
    tables: ["kernels"],
    query: `SELECT op, count(*) AS kernels, sum(duration_ms) AS total_ms, min(id) AS event
FROM kernels
WHERE duration_ms < 0.01
GROUP BY op
ORDER BY kernels DESC`,
  },
  {
    title: "Where does a device sit idle?",
    tables: ["kernels"],
    query: `WITH work AS (
  SELECT id, name, device, start_ms,
         max(start_ms + duration_ms) OVER (PARTITION BY host, device ORDER BY start_ms
           ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS idle_from
  FROM kernels
)
SELECT 'idle before ' || name AS name, device, idle_from AS start_ms,
       start_ms - idle_from AS duration_ms, id AS event
FROM work
WHERE start_ms > idle_from
ORDER BY duration_ms DESC
LIMIT 200`,
  },
  {
    title: "How long do kernels wait after their launch?",
    tables: ["kernels"],
    query: `SELECT k.step, count(*) AS kernels, median(k.start_ms - l.start_ms) AS median_wait_ms,
       percentile(k.start_ms - l.start_ms, 99) AS p99_wait_ms
FROM kernels k JOIN events l ON l.id = k.launch
GROUP BY k.step
ORDER BY min(k.start_ms)`,
  },
  {
    title: "What did the slowest step do more of?",
    tables: ["steps"],
    query: `WITH slowest AS (SELECT host, name, kind FROM steps ORDER BY duration_ms DESC LIMIT 1),
peers AS (SELECT s.host, s.name, s.name = slowest.name AS is_slowest
          FROM steps s JOIN slowest USING (host, kind))
SELECT e.name, total(e.self_ms) FILTER (WHERE is_slowest) AS slowest_ms,
       total(e.self_ms) FILTER (WHERE NOT is_slowest)
         / max(1, (SELECT count(*) - 1 FROM peers)) AS usual_ms,
       min(e.id) FILTER (WHERE is_slowest) AS event
FROM peers p JOIN events e ON e.host = p.host AND e.step = p.name
GROUP BY e.name
ORDER BY slowest_ms - usual_ms DESC
LIMIT 20`,
  },
  {
    title: "Which names vary most from call to call?",
    tables: ["events"],
    query: `SELECT name, count(*) AS calls, median(duration_ms) AS median_ms,
       percentile(duration_ms, 99) AS p99_ms, max(duration_ms) AS max_ms, id AS event
FROM events
GROUP BY name
HAVING calls >= 5
ORDER BY max_ms - median_ms DESC
LIMIT 50`,
  },
  {
    title: "Which rank keeps the others waiting?",
    tables: ["collective_calls"],
    query: `SELECT last_to_arrive, count(DISTINCT "match") AS collectives, sum(wait_ms) AS others_wait_ms
FROM collective_calls
GROUP BY last_to_arrive
ORDER BY others_wait_ms DESC`,
  },
  {
    title: "Which arguments do events have?",
    tables: ["events"],
    query: `-- Read one with args ->> 'key'
SELECT a.key, count(*) AS names, min(a.value) AS example, min(e.id) AS event
FROM (SELECT min(id) AS id FROM events GROUP BY name) first
JOIN events e USING (id), json_each(e.args) a
GROUP BY a.key
ORDER BY names DESC`,
  },
];
