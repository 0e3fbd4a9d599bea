#pragma once

// Every note that loading can leave. docs/formats.md lists them for users.

#include <array>

#include "core/base/notes.h"

namespace tracelane::note {

inline constexpr NoteType kStringRepaired{
    "string-repaired", NoteKind::kRepair,
    "Text held unescaped quotes, backslashes, control bytes or invalid UTF-8",
    "It was read as it stands, with U+FFFD for invalid bytes. Check any name that looks odd."};
inline constexpr NoteType kSyntaxRepaired{
    "syntax-repaired", NoteKind::kRepair,
    "The JSON had a bare word, a missing value, or a misplaced quote, comma or bracket",
    "Bare words were kept as text and missing values as null. Check the arguments there."};
inline constexpr NoteType kNotAnEvent{
    "not-an-event", NoteKind::kRepair, "The file held something that is not an event",
    "It was skipped. Look at that place in the file if an event seems to be missing."};
inline constexpr NoteType kPhaseMissing{
    "phase-missing", NoteKind::kRepair, "An event had no \"ph\"",
    "It was read as a slice if it had a duration, else as an instant."};
inline constexpr NoteType kCutOff{
    "cut-off", NoteKind::kRepair, "The file is cut off",
    "Everything before the cut is shown. Copy the file again, or let the profiler finish writing."};
inline constexpr NoteType kDamagedData{
    "damaged-data", NoteKind::kRepair, "Part of the file is damaged",
    "What could be read around it is shown. Copy the file again from where it was recorded."};
inline constexpr NoteType kNamesMissing{
    "names-missing", NoteKind::kRepair, "The tables of names are lost or incomplete",
    "Its events are shown under placeholder names. A whole copy of the file has the real ones."};
inline constexpr NoteType kBeginWithoutEnd{
    "begin-without-end", NoteKind::kRepair, "An event began and never ended",
    "It is drawn up to the end of the trace, so do not rely on its duration."};
inline constexpr NoteType kEndWithoutBegin{
    "end-without-begin", NoteKind::kRepair, "An event ended that never began",
    "It is shown as an instant. It probably started before the recording did."};
inline constexpr NoteType kTimeMissing{
    "time-missing", NoteKind::kRepair, "An event had no usable time",
    "It is an instant on the track \"Untimed\", at the start of the trace."};
inline constexpr NoteType kStrayTime{
    "stray-time", NoteKind::kRepair, "Events lie days away from the rest, usually at time zero",
    "They were moved to the start of the trace, so that they do not stretch the view."};
inline constexpr NoteType kBadDuration{
    "bad-duration", NoteKind::kRepair, "An event had a negative, missing or impossible duration",
    "It is shown as an instant, with the original value in its arguments."};
inline constexpr NoteType kHostUnreadable{"host-unreadable", NoteKind::kRepair,
                                          "A file could not be read",
                                          "The other hosts are shown without it.", true};
inline constexpr NoteType kRunUnreadable{
    "run-unreadable", NoteKind::kRepair, "A newer run could not be read",
    "The newest run that can be read was opened instead.", true};

inline constexpr NoteType kLeftOpen{
    "left-open", NoteKind::kInfo, "The file ends after a whole event, without closing its brackets",
    "Nothing in it is lost, but the profiler may have had more to write."};
inline constexpr NoteType kOverlongKernel{
    "overlong-kernel", NoteKind::kInfo, "A kernel runs far past the next kernels of its stream",
    "Its end time is probably wrong. It is kept as recorded, so it inflates totals."};
inline constexpr NoteType kAggregates{
    "aggregates", NoteKind::kInfo, "Some events stand for many occurrences and have no start",
    "They are instants on the track \"Untimed\", with their count and total in their arguments."};
inline constexpr NoteType kProfilerError{
    "profiler-error", NoteKind::kInfo, "The profiler reported an error",
    "Some data may be missing: fix that and record again.", true};
inline constexpr NoteType kProfilerWarning{
    "profiler-warning", NoteKind::kInfo, "The profiler left a warning",
    "Check whether it affects what you are looking for.", true};
inline constexpr NoteType kNoEvents{
    "no-events", NoteKind::kInfo, "The profile is valid but holds no events",
    "The job was probably idle or still compiling, the window was shorter than a step, or the "
    "tracer levels were 0. Record for longer while steps are running."};
inline constexpr NoteType kNoDeviceEvents{
    "no-device-events", NoteKind::kInfo, "The job had a GPU, but the profile holds no GPU events",
    "Check that GPU tracing was on (ProfilerActivity.CUDA, or device tracer level 1), that CUPTI "
    "or ROCtracer loads and may be used, and that no other profiler was attached."};
inline constexpr NoteType kLostKernels{"lost-kernels", NoteKind::kInfo,
                                       "Some launches have no kernel in the profile",
                                       "The profiler lost them, usually as its buffer filled, so "
                                       "the device looks idler than it was. Record fewer steps."};
inline constexpr NoteType kRunChosen{"run-chosen", NoteKind::kInfo,
                                     "There are several runs, and the newest was opened",
                                     "Pick another in the viewer, or name it with --run."};
inline constexpr NoteType kFileSkipped{"file-skipped", NoteKind::kInfo, "A file was not read",
                                       "It adds no events to the profiles that were.", true};
inline constexpr NoteType kClocksUnrelated{
    "clocks-unrelated", NoteKind::kInfo, "The hosts' files share no wall clock",
    "Each starts at time zero. Align them by step or by collectives to compare them."};
inline constexpr NoteType kRanksMissing{
    "ranks-missing", NoteKind::kInfo, "Only some of the job's ranks are loaded",
    "A rank that the others wait for may be among the rest. Open all ranks' files together."};
inline constexpr NoteType kUntimedSnapshot{
    "untimed-snapshot", NoteKind::kInfo, "The memory snapshot has no times",
    "Its entries are shown a microsecond apart. Newer versions of PyTorch record their times."};
inline constexpr NoteType kNoHistory{
    "no-history", NoteKind::kInfo, "The memory snapshot holds only its last moment",
    "Call torch.cuda.memory._record_memory_history() earlier, to see how the memory filled."};
inline constexpr NoteType kDataSkipped{
    "data-skipped", NoteKind::kInfo, "The file holds data of a kind that is not read",
    "It is not on the timeline. Open the file in its own profiler's viewer to see it.", true};
inline constexpr NoteType kOpaqueGraphs{
    "opaque-graphs", NoteKind::kInfo,
    "Each replay of a CUDA graph is recorded as one piece of work",
    "Record with --cuda-graph-trace=node to see its kernels."};
inline constexpr NoteType kPartialLoad{"partial-load", NoteKind::kInfo,
                                       "Only a part of the profile was loaded, as asked",
                                       "Searches, totals and analyses cover that part alone."};

// An image of a trace names its notes by their place here.
inline constexpr std::array kAllTypes = {
    &kStringRepaired, &kSyntaxRepaired,  &kNotAnEvent,      &kPhaseMissing,    &kCutOff,
    &kDamagedData,    &kNamesMissing,    &kBeginWithoutEnd, &kEndWithoutBegin, &kTimeMissing,
    &kStrayTime,      &kBadDuration,     &kHostUnreadable,  &kRunUnreadable,   &kLeftOpen,
    &kOverlongKernel, &kAggregates,      &kProfilerError,   &kProfilerWarning, &kNoEvents,
    &kNoDeviceEvents, &kLostKernels,     &kRunChosen,       &kFileSkipped,     &kClocksUnrelated,
    &kRanksMissing,   &kUntimedSnapshot, &kNoHistory,       &kDataSkipped,     &kOpaqueGraphs,
    &kPartialLoad};

}  // namespace tracelane::note
