#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/sql/query.h"
#include "core/sql/source/table_source.h"

namespace tracelane::rpc {
namespace {

std::shared_ptr<sql::Indexes> indexesOf(OpenRun& run) {
  if (!run.sqlIndexes) run.sqlIndexes = std::make_shared<sql::Indexes>(run.hostSets);
  return run.sqlIndexes;
}

struct RunningQuery {
  RunningQuery(OpenRun* run, const JsonValue& parameters)
      : source(indexesOf(*run), parameters["step"].isNull() ? "" : parameters["step"].text),
        query(sql::startQuery(parameters, source)) {}

  sql::TableSource source;
  std::unique_ptr<sql::Query> query;
};

void sqlCall(Session& session, const JsonValue& parameters, Reply& out) {
  requiredText(parameters, "query");
  optionalText(parameters, "sort");
  for (const char* name : {"limit", "maxMemoryBytes"}) {
    if (optionalNumber(parameters, name).value_or(0) < 0)
      throw invalidArgument(std::string(name) + " must not be below zero.");
  }
  resumeOrStart<RunningQuery>(session.checkpoint, &session.run(), parameters)->query->run(out);
}

}  // namespace

std::vector<Call> sqlCalls() { return {{"sql", sqlCall, Pace::kSliced}}; }

}  // namespace tracelane::rpc
