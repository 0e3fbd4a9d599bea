import { DuckDBInstance } from "@duckdb/node-api";

/** The rows of an SQL script's last statement. Relative paths start at `folder`. */
export async function queryDuckDb(sql, folder) {
  const database = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
  });
  const connection = await database.connect();
  try {
    await connection.run(`SET file_search_path = '${folder.replaceAll("'", "''")}'`);
    return (await connection.runAndReadAll(sql)).getRowObjectsJS();
  } finally {
    connection.closeSync();
    database.closeSync();
  }
}
