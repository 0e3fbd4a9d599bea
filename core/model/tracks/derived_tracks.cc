#include "core/model/tracks/derived_tracks.h"

#include <algorithm>
#include <array>

#include "core/model/arg_fingerprint.h"
#include "core/model/links/link_keys.h"
#include "core/store/track_builder.h"

namespace tracelane {
namespace {

// A path of nested names, outermost first.
using Path = std::vector<StringId>;

struct OpLine {
  std::string_view title;
  // Of the same line in a file.
  Meaning inFiles;
};
enum Line : size_t { kScopes, kFrameworkOps, kModules, kXlaOps, kLineCount };
constexpr std::array<OpLine, kLineCount> kOpLines = {{
    {"Framework Name Scope", Meaning::kScopeSummaryLine},
    {"Framework Ops", Meaning::kFrameworkOpSummaryLine},
    {"XLA Modules", Meaning::kModuleSummaryLine},
    {"XLA Ops", Meaning::kOpSummaryLine},
}};
constexpr std::array kOriginFields = {Field::kFrameworkOp, Field::kHloOp, Field::kHloModule,
                                      Field::kProgramId};

using Paths = std::array<Path, kLineCount>;

void addEvent(TrackBuilder& builder, TypeEncoder& encoder, TimeRange span, const EventHead& head,
              std::span<const RawArg> args = {}) {
  builder.add(span.start, span.duration(), head, args, encoder);
}

void publish(Trace& trace, TrackBuilder builder, std::string_view name, ProcessId process,
             int64_t sortIndex, TrackKind kind = TrackKind::kSlices) {
  Track track = std::move(builder).finish();
  if (track.eventCount == 0) return;
  track.key = track.name = name;
  track.kind = kind;
  track.process = process;
  track.sortIndex = sortIndex;
  track.derived = true;
  trace.addTrack(std::move(track));
}

// Joins neighbouring events with the same names into one span per level.
class SpanJoiner {
 public:
  SpanJoiner(const EventTypes& types, TypeEncoder& encoder) : builder_(types), encoder_(&encoder) {}

  void add(const Event& event, const Path& path) {
    size_t shared = 0;
    while (shared < path.size() && shared < open_.size() &&
           pending_[open_[shared]].name == path[shared] && isNear(pending_[open_[shared]], event)) {
      ++shared;
    }
    open_.resize(shared);
    if (shared == 0) flush();
    for (const size_t index : open_) {
      pending_[index].span.end = std::max(pending_[index].span.end, event.end());
    }
    for (size_t level = shared; level < path.size(); ++level) {
      open_.push_back(pending_.size());
      pending_.push_back({path[level], {event.start, event.end()}});
    }
  }

  TrackBuilder finish() && {
    flush();
    return std::move(builder_);
  }

 private:
  struct Span {
    StringId name;
    TimeRange span;
  };

  // A span must not paint over a long pause, such as the one between two runs of a program.
  static bool isNear(const Span& open, const Event& event) {
    constexpr Picos kLaunchDelay = 50 * kPicosPerMicro;
    const Picos pause = event.start - open.span.end;
    return pause <= std::max(kLaunchDelay, (open.span.duration() + event.duration) / 8);
  }

  void flush() {
    for (const Span& span : pending_) addEvent(builder_, *encoder_, span.span, {.name = span.name});
    pending_.clear();
  }

  TrackBuilder builder_;
  TypeEncoder* encoder_;
  // Parents before children, as the builder wants them.
  std::vector<Span> pending_;
  std::vector<size_t> open_;
};

Path splitPath(Trace& trace, std::string_view text, std::string_view separator) {
  Path path;
  while (!text.empty()) path.push_back(trace.strings.intern(takePart(text, separator)));
  return path;
}

Paths pathsOf(Trace& trace, const OpOrigin& origin) {
  Paths paths;
  const OpName& op = origin.frameworkOp;
  if (op.kind != OpName::Kind::kNone) {
    paths[kScopes] = splitPath(trace, op.name, "/");
    if (!paths[kScopes].empty()) paths[kScopes].pop_back();
    paths[kFrameworkOps] = {trace.strings.intern(op.type)};
  }
  const std::string program = origin.programLabel();
  if (!program.empty()) paths[kModules] = {trace.strings.intern(program)};
  paths[kXlaOps] = splitPath(trace, origin.hloPath, "::");
  return paths;
}

class OpTracks {
 public:
  OpTracks(Trace& trace, const Roles& roles, HostId host, OpOrigins& origins)
      : trace_(trace),
        roles_(roles),
        host_(roles.host(host)),
        origins_(origins),
        fingerprint_(trace, kOriginFields),
        encoder_(trace.types) {}

  void addAll() {
    for (const TrackId id : host_.tracks) {
      const TrackRole& role = roles_[trace_.tracks()[id]];
      if (role.use == TrackUse::kThread && (role.traits & trait::kTorchOp) != 0) {
        readLaunches(trace_.tracks()[id]);
      }
    }
    for (const TrackId id : host_.tracks) {
      const Track& track = trace_.tracks()[id];
      const TrackRole& role = roles_[track];
      const bool runsXla = role.use == TrackUse::kThread && (role.traits & trait::kHloOp) != 0;
      if (track.kind == TrackKind::kSlices && (role.use == TrackUse::kStream || runsXla)) {
        addFor(track);
      }
    }
  }

 private:
  // A PyTorch kernel's op is the innermost one around its launch, and its scopes are the
  // annotations and modules around that.
  void readLaunches(const Track& track) {
    for (NestingCursor cursor(trace_.types, track); cursor.next();) {
      const Event& launch = cursor.event();
      if (!roles_[launch].has(trait::kCorrelated)) continue;
      Paths paths;
      uint64_t key = 0;
      for (const Event& outer : cursor.ancestors()) {
        const Role& role = roles_[outer];
        const StringId name = trace_.types[outer.type].name;
        const bool isModule = role.has(trait::kModuleCall);
        if (role.has(trait::kStepRoot | trait::kServerIteration) ||
            (role.has(trait::kPythonFrame) && !isModule))
          continue;
        if (role.has(trait::kTorchOp)) paths[kFrameworkOps].clear();
        paths[role.has(trait::kTorchOp) ? kFrameworkOps : kScopes].push_back(name);
        key = mixHash(key, name);
      }
      itemFor(key, pathIndex_, paths_) = std::move(paths);
      pathsOfLaunch_.add(launchKey(trace_, track, launch, roles_[launch]), pathIndex_.find(key));
    }
  }

  const Paths* pathsOfEvent(const Track& track, const Event& event, bool onStream) {
    const Role& role = roles_[event];
    if (role.has(trait::kHloOp) || (onStream && role.has(trait::kNamesOp))) {
      const uint32_t index = pathIndex_.indexOf(~fingerprint_.key(event));
      if (index == paths_.size()) paths_.push_back(pathsOf(trace_, origins_.of(event)));
      return &paths_[index];
    }
    if (!onStream || !role.has(trait::kCorrelated)) return nullptr;
    const uint32_t index = pathsOfLaunch_.find(launchKey(trace_, track, event, role));
    return index == KeyTable::kAbsent ? nullptr : &paths_[index];
  }

  [[nodiscard]] bool fileHas(ProcessId process, const OpLine& line) const {
    return std::any_of(host_.tracks.begin(), host_.tracks.end(), [&](TrackId id) {
      const Track& track = trace_.tracks()[id];
      return track.process == process && means(track.name, line.inFiles);
    });
  }

  void addFor(const Track& source) {
    const bool onStream = roles_[source].use == TrackUse::kStream;
    for (size_t line = 0; line < kLineCount; ++line) {
      // On a thread, the events are the XLA ops themselves.
      if (fileHas(source.process, kOpLines[line]) || (line == kXlaOps && !onStream)) continue;
      SpanJoiner joiner(trace_.types, encoder_);
      for (TrackCursor cursor(trace_.types, source); cursor.next();) {
        const Paths* paths = pathsOfEvent(source, cursor.event(), onStream);
        if (paths != nullptr) joiner.add(cursor.event(), (*paths)[line]);
      }
      publish(trace_, std::move(joiner).finish(),
              std::string(kOpLines[line].title) + " - " + source.name, source.process,
              source.sortIndex);
    }
  }

  Trace& trace_;
  const Roles& roles_;
  const HostRole& host_;
  OpOrigins& origins_;
  ArgFingerprint fingerprint_;
  TypeEncoder encoder_;
  KeyTable pathIndex_;
  std::vector<Paths> paths_;
  KeyTable pathsOfLaunch_;
};

// Above every track of a file, and exact in JavaScript.
constexpr int64_t kTopSortIndex = -(int64_t{1} << 52);

}  // namespace

void addStepTrack(Trace& trace, const Roles& roles, HostId host, const HostSteps& steps) {
  if (steps.steps.empty() || steps.source == StepSource::kStepLines) return;
  const ProcessId process = trace.tracks()[steps.homeTracks[0]].process;
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    if (track.process == process && roles[track].use == TrackUse::kSteps) return;
  }
  TypeEncoder encoder(trace.types);
  TrackBuilder builder(trace.types);
  for (const Step& step : steps.steps) {
    addEvent(builder, encoder, step.span, {.name = trace.strings.intern(step.name)});
  }
  const bool inferred = steps.source == StepSource::kInferred;
  publish(trace, std::move(builder), inferred ? "Steps (inferred)" : "Steps", process,
          kTopSortIndex);
}

void addOpTracks(Trace& trace, const Roles& roles, HostId host, OpOrigins& origins) {
  OpTracks(trace, roles, host, origins).addAll();
}

void addMemoryTracks(Trace& trace, std::span<const Allocator> allocators) {
  TypeEncoder encoder(trace.types);
  for (const Allocator& allocator : allocators) {
    const std::string name = "Memory in use - " + allocator.name;
    const EventHead head{.name = trace.strings.intern(name), .phase = 'C'};
    const ArgTag tag{trace.strings.intern("bytes"), ArgKind::kInt};
    const Picos offset = trace.hosts[trace.processes[allocator.process].host].clock.offset;
    TrackBuilder builder(trace.types);
    for (const MemorySample& sample : allocator.samples) {
      const Picos time = sample.sinceHostStart + offset;
      const RawArg bytes{tag, static_cast<uint64_t>(sample.bytesInUse)};
      addEvent(builder, encoder, {time, time}, head, {&bytes, 1});
    }
    publish(trace, std::move(builder), name, allocator.process, kTopSortIndex + 1,
            TrackKind::kCounter);
  }
}

}  // namespace tracelane
