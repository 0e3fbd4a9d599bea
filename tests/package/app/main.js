import { open } from "tracelane";
import "tracelane/viewer";

async function main() {
  const url = new URLSearchParams(location.search).get("profile");
  document.querySelector("trace-lane").src = url;
  const trace = await open(url);
  const parquet = await new Response(trace.export({ format: "parquet" })).text();
  return `${trace.info.events} ${parquet.slice(0, 4)}`;
}

const show = (text) => (document.querySelector("output").textContent = text);
main().then(show, show);
