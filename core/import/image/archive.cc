#include "core/import/image/archive.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/base/note_types.h"
#include "core/import/formats.h"

// A struct is taken apart by a structured binding, so that a new member fails to compile here.

namespace tracelane {

using note::kAllTypes;

Error damagedImage() { return {"malformed", "The image of a trace is damaged."}; }

std::string_view Archive::take(size_t sizeBytes) {
  if (sizeBytes > in_.size()) throw damagedImage();
  return std::exchange(in_, in_.substr(sizeBytes)).substr(0, sizeBytes);
}

void Archive::bytes(void* data, size_t sizeBytes) {
  if (out_ != nullptr) {
    out_->append(static_cast<const char*>(data), sizeBytes);
  } else {
    take(sizeBytes).copy(static_cast<char*>(data), sizeBytes);
  }
}

void Archive::view(std::string_view& text) {
  size_t sizeBytes = text.size();
  (*this)(sizeBytes);
  if (out_ != nullptr) {
    *out_ += text;
  } else {
    text = take(sizeBytes);
  }
}

void transfer(Archive& archive, std::string& text) {
  std::string_view view = text;
  archive.view(view);
  if (archive.ids() != nullptr) text = view;
}

void transfer(Archive& archive, Page& page) {
  if (archive.referToPage) return archive.referToPage(archive, page);
  std::string_view bytes;
  if (archive.ids() == nullptr) bytes = textOf(page);
  archive.view(bytes);
  if (archive.ids() == nullptr) return;
  page = Page::blank(bytes.size());
  std::memcpy(page.edit(), bytes.data(), bytes.size());
}

void transfer(Archive& archive, Segment& segment) {
  auto& [page, lastStart, lastEnd, endIndex, leafCount] = segment;
  archive(page, lastStart, lastEnd, endIndex, leafCount);
}

void transfer(Archive& archive, RawArg& arg) {
  archive(arg.tag, arg.bits);
  if (archive.ids() != nullptr) arg = archive.ids()->arg(arg);
}

void transfer(Archive& archive, Recording& recording) {
  auto& [range, file, stage] = recording;
  archive(range, file, stage);
}

void transfer(Archive& archive, Host& host) {
  auto& [name, file, format, hasTimeline, eventCount, duration, clock, wallClockStartNs,
         fileStartSeconds, properties, rank, worldSize, recordings] = host;
  archive(name, file, hasTimeline, eventCount, duration, clock, wallClockStartNs, fileStartSeconds,
          properties, rank, worldSize, recordings);
  archive.view(format);
  if (archive.ids() != nullptr) format = formatNamed(format)->name;
}

void transfer(Archive& archive, Process& process) {
  auto& [name, key, kind, host, sortIndex, properties, definitions, sharesDefinitions] = process;
  archive(name, key, kind, host, sortIndex, properties, definitions, sharesDefinitions);
  if (archive.ids() == nullptr) return;
  for (TypeId& type : definitions) type = archive.ids()->type(type);
}

void transfer(Archive& archive, DividedHost& member) {
  auto& [name, rank, worldSize, recordings, properties, hasTimeline] = member;
  archive(name, rank, worldSize, recordings, properties, hasTimeline);
}

void transfer(Archive& archive, ImportedHost& imported) {
  auto& [host, processes, tracks, pairedEntryCounts, members, memberOfProcess, isUnnumberedRank,
         listedNames] = imported;
  archive(host, processes, pairedEntryCounts, members, memberOfProcess, isUnnumberedRank,
          listedNames);
}

void transfer(Archive& archive, Notes& notes) {
  std::vector<Note> list = archive.ids() == nullptr ? notes.all() : std::vector<Note>();
  size_t noteCount = list.size();
  archive(noteCount);
  list.resize(noteCount);
  for (auto& [type, count, file, offset, detail] : list) {
    auto index = static_cast<size_t>(std::find(kAllTypes.begin(), kAllTypes.end(), type) -
                                     kAllTypes.begin());
    archive(index, count, file, offset, detail);
    if (archive.ids() == nullptr) continue;
    if (index >= kAllTypes.size()) throw damagedImage();
    Notes one;
    one.add(*kAllTypes[index], offset, detail, count);
    notes.absorb(one, file);
  }
}

}  // namespace tracelane
