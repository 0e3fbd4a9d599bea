// Lists a logdir's runs without loading any. For each file: "beginHead", pushes of its first bytes,
// and "endHead". The caller keeps what that gives, and passes it to "listRuns".

#include <utility>

#include "core/import/load/profile_paths.h"
#include "core/import/load/run_finder.h"
#include "core/import/load/survey.h"
#include "core/rpc/calls.h"
#include "core/rpc/parameters.h"

namespace tracelane::rpc {
namespace {

void writeHead(JsonWriter& out, const FileHead& head) {
  std::optional<std::string_view> format;
  if (head.format != nullptr) format = head.format->name;
  const TraceHead& trace = head.trace;
  out.beginObject().field("format", format).field("isConvincing", head.isConvincing);
  out.field("isMerged", trace.isMerged).field("rank", trace.rank);
  out.field("worldSize", trace.worldSize).field("pid", trace.pid);
  out.field("firstStep", trace.firstStep).field("startMs", trace.startMs);
  out.field("startIsUnixTime", trace.startIsUnixTime).endObject();
}

FileHead readHead(const JsonValue& written) {
  FileHead head{.format = formatNamed(written["format"].text)};
  head.isConvincing = written["isConvincing"].isTrue();
  TraceHead& trace = head.trace;
  trace.isMerged = written["isMerged"].isTrue();
  trace.rank = optionalIndex(written, "rank");
  trace.worldSize = optionalIndex(written, "worldSize");
  trace.pid = optionalNumber(written, "pid");
  trace.firstStep = optionalNumber(written, "firstStep");
  trace.startMs = optionalNumber(written, "startMs");
  trace.startIsUnixTime = written["startIsUnixTime"].isTrue();
  return head;
}

void beginHead(Session& session, const JsonValue&, Reply&) {
  if (session.loader) throw invalidArgument("A load is in progress.");
  session.surveyed.clear();
  session.survey = surveyOf({}, 0, session.surveyed);
  session.sink = session.survey.get();
}

void endHead(Session& session, const JsonValue&, Reply& out) {
  if (!session.survey) throw invalidArgument("No file is being read.");
  session.sink = nullptr;
  std::exchange(session.survey, nullptr)->finish();
  // The entries of an archive are not listed.
  const bool isOneFile = session.surveyed.size() == 1 && !session.surveyed[0].found;
  writeHead(out, isOneFile ? session.surveyed[0].head : FileHead());
}

std::string_view withoutSlash(std::string_view folder) {
  return folder.substr(0, folder.empty() ? 0 : folder.size() - 1);
}

void writeRun(JsonWriter& out, const FoundRun& run) {
  out.beginObject().field("name", run.name).field("folder", withoutSlash(run.folder));
  out.key("aliases").beginArray();
  for (const std::string& alias : run.aliases) out.value(alias);
  out.endArray().key("files").beginArray();
  const auto writeFile = [&](const Candidate& file, bool isCopy) {
    out.beginObject().field("index", file.source).field("host", file.hostName);
    out.field("stem", hostStemOf(file.path)).field("isCopy", isCopy).endObject();
  };
  for (const Candidate& file : run.files) writeFile(file, false);
  for (const CopiedFile& copy : run.copies) writeFile(copy.file, true);
  out.endArray().endObject();
}

void listRuns(Session&, const JsonValue& parameters, Reply& out) {
  std::vector<Candidate> candidates;
  for (const JsonValue& file : parameters["files"].items) {
    const SourceFile source{requiredText(file, "path"), readModifiedMs(file), true};
    Candidate& candidate = candidates.emplace_back(source, readHead(file["head"]));
    candidate.source = candidates.size() - 1;
  }
  std::vector<std::string> otherFolders;
  for (const std::string& path : requiredTexts(parameters, "otherPaths")) {
    otherFolders.emplace_back(folderOf(path));
  }
  out.beginArray();
  for (const FoundRun& run : findRuns(candidates, otherFolders)) writeRun(out, run);
  out.endArray();
}

}  // namespace

std::vector<Call> runCalls() {
  return {{"beginHead", beginHead}, {"endHead", endHead}, {"listRuns", listRuns}};
}

}  // namespace tracelane::rpc
