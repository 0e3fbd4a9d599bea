#pragma once

// What the names in a logdir say. They label runs and hosts; they never decide a file's format.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tracelane {

// With its trailing slash, or empty.
std::string_view folderOf(std::string_view path);
std::string_view fileNameOf(std::string_view path);
// "host0" for "logs/host0.xplane.pb".
std::string_view hostStemOf(std::string_view path);
bool isNamedLikeProfile(std::string_view path);

// "train/2025_01_31_09_30_00" for a file in "train/plugins/profile/2025_01_31_09_30_00".
std::string runNameOf(std::string_view path);
std::optional<int64_t> timestampOfRun(std::string_view runName);

}  // namespace tracelane
