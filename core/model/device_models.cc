#include "core/model/device_models.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/names.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr std::string_view kAmpere = "NVIDIA Ampere GA102 architecture paper";
constexpr std::string_view kAda = "NVIDIA Ada architecture paper";
constexpr std::string_view kBlackwell = "NVIDIA RTX Blackwell architecture paper";

// Of two rows that fit a name, the earlier wins.
// clang-format off
constexpr auto kModels = std::to_array<DeviceModel>({
  // Name            Cores  GB  GB/s    4 bits 8      16     TF32   32     64
  {"GB300",           152, 288, 8000, {15000, 5000,  2500,  1250,  80,    1.4},   "NVIDIA GB300 NVL72 specifications"},
  {"B300",            148, 288, 8000, {13500, 4500,  2250,  1125,  75,    1.25},  "NVIDIA HGX B300 specifications"},
  {"GB200",           152, 186, 8000, {10000, 5000,  2500,  1250,  80,    40},    "NVIDIA GB200 NVL72 specifications"},
  {"B200",            148, 180, 8000, {9000,  4500,  2250,  1125,  75,    37},    "NVIDIA HGX B200 specifications"},
  {"GH200 144G",      132, 144, 4900, {0,     1979,  989,   494.5, 67,    67},    "NVIDIA GH200 data sheet"},
  {"GH200",           132, 96,  4000, {0,     1979,  989,   494.5, 67,    67},    "NVIDIA GH200 data sheet"},
  {"H200 NVL",        132, 141, 4800, {0,     1671,  835,   417.5, 60,    60},    "NVIDIA H200 data sheet"},
  {"H200",            132, 141, 4800, {0,     1979,  989,   494.5, 67,    67},    "NVIDIA H200 data sheet"},
  {"H100 PCIe",       114, 80,  2000, {0,     1513,  756,   378,   51,    51},    "NVIDIA H100 data sheet"},
  {"H100 NVL",        132, 94,  3900, {0,     1671,  835,   417.5, 60,    60},    "NVIDIA H100 data sheet"},
  {"H100",            132, 80,  3350, {0,     1979,  989,   494.5, 67,    67},    "NVIDIA H100 data sheet"},
  {"H800 PCIe",       114, 80,  2000, {0,     1513,  756,   378,   51,    0.8},   "NVIDIA H800 data sheet"},
  {"H800",            132, 80,  3350, {0,     1979,  989,   494.5, 67,    1},     "NVIDIA H800 data sheet"},
  {"H20 3e",          78,  141, 4800, {0,     296,   148,   74,    44,    1},     "Server makers' sheets for the HGX H20"},
  {"H20",             78,  96,  4000, {0,     296,   148,   74,    44,    1},     "Server makers' sheets for the HGX H20"},
  {"A100 80GB PCIe",  108, 80,  1935, {0,     624,   312,   156,   19.5,  19.5},  "NVIDIA A100 data sheet"},
  {"A100 80GB",       108, 80,  2039, {0,     624,   312,   156,   19.5,  19.5},  "NVIDIA A100 data sheet"},
  {"A100",            108, 40,  1555, {0,     624,   312,   156,   19.5,  19.5},  "NVIDIA A100 data sheet"},
  {"A800 80GB PCIe",  108, 80,  1935, {0,     624,   312,   156,   19.5,  19.5},  "NVIDIA A800 data sheet"},
  {"A800 80GB",       108, 80,  2039, {0,     624,   312,   156,   19.5,  19.5},  "NVIDIA A800 data sheet"},
  {"A800",            108, 40,  1555, {0,     624,   312,   156,   19.5,  19.5},  "NVIDIA A800 data sheet"},
  {"A40",             84,  48,  696,  {0,     299.3, 149.7, 74.8,  37.4,  0},     "NVIDIA A40 data sheet"},
  {"A30",             56,  24,  933,  {0,     330,   165,   82,    10.3,  10.3},  "NVIDIA A30 data sheet"},
  {"A10G",            80,  24,  600,  {0,     140,   70,    35,    35,    0},     "NVIDIA A10G data sheet for AWS"},
  {"A10",             72,  24,  600,  {0,     250,   125,   62.5,  31.2,  0},     "NVIDIA A10 data sheet"},
  {"L40S",            142, 48,  864,  {0,     733,   362,   183,   91.6,  0},     "NVIDIA L40S data sheet"},
  {"L40",             142, 48,  864,  {0,     362,   181,   90.5,  90.5,  0},     "NVIDIA L40 data sheet"},
  {"L20",             92,  48,  864,  {0,     239,   119.5, 59.8,  59.8,  0},     "Server makers' sheets for the L20"},
  {"L4",              58,  24,  300,  {0,     242,   121,   60,    30.3,  0},     "NVIDIA L4 data sheet"},
  {"V100S",           80,  32,  1134, {0,     0,     130,   0,     16.4,  8.2},   "NVIDIA V100 data sheet"},
  {"V100 PCIe",       80,  32,  900,  {0,     0,     112,   0,     14,    7},     "NVIDIA V100 data sheet"},
  {"V100",            80,  32,  900,  {0,     0,     125,   0,     15.7,  7.8},   "NVIDIA V100 data sheet"},
  {"T4",              40,  16,  320,  {0,     130,   65,    0,     8.1,   0},     "NVIDIA T4 data sheet"},
  {"RTX PRO 6000",    188, 96,  1792, {2015,  1008,  503.8, 251.9, 126,   0},     "NVIDIA RTX PRO Blackwell architecture paper"},
  {"RTX 5090",        170, 32,  1792, {1676,  419,   209.5, 104.8, 104.8, 0},     kBlackwell},
  {"RTX 5080",        84,  16,  960,  {900,   225,   112.6, 56.3,  56.3,  0},     kBlackwell},
  {"RTX 5070 Ti",     70,  16,  896,  {703,   175.8, 87.9,  43.9,  43.9,  0},     kBlackwell},
  {"RTX 5070",        48,  12,  672,  {494,   123.5, 61.7,  30.9,  30.9,  0},     kBlackwell},
  {"RTX 6000 Ada",    142, 48,  960,  {0,     728.5, 364.2, 182.1, 91.1,  0},     "NVIDIA RTX 6000 Ada data sheet"},
  {"RTX 4090",        128, 24,  1008, {0,     330.3, 165.2, 82.6,  82.6,  0},     kAda},
  {"RTX 4080",        76,  16,  717,  {0,     194.9, 97.5,  48.7,  48.7,  0},     kAda},
  {"RTX 4070 Ti",     60,  12,  504,  {0,     160.4, 80.2,  40.1,  40.1,  0},     kAda},
  {"RTX 4070",        46,  12,  504,  {0,     116.6, 58.3,  29.1,  29.1,  0},     kBlackwell},
  {"RTX A6000",       84,  48,  768,  {0,     309.7, 154.8, 77.4,  38.7,  0},     kAmpere},
  {"RTX A5000",       64,  24,  768,  {0,     222.2, 111.1, 55.6,  27.8,  0},     "NVIDIA RTX A5000 data sheet"},
  {"RTX A4000",       48,  16,  448,  {0,     153.4, 76.7,  38.3,  19.2,  0},     "NVIDIA RTX A4000 data sheet"},
  {"RTX 3090 Ti",     84,  24,  1008, {0,     320,   80,    40,    40,    0},     kAda},
  {"RTX 3090",        82,  24,  936,  {0,     284,   71,    35.6,  35.6,  0},     kAmpere},
  {"RTX 3080",        68,  10,  760,  {0,     238,   59.5,  29.8,  29.8,  0},     kAmpere},
  {"RTX 3070",        46,  8,   448,  {0,     162.6, 40.6,  20.3,  20.3,  0},     kAmpere},
  {"RTX 2080 Ti",     68,  11,  616,  {0,     215.2, 53.8,  0,     13.4,  0},     "NVIDIA Turing architecture paper"},
  {"MI355X",          256, 288, 8000, {10066, 5033,  2517,  0,     157.3, 78.6},  "AMD Instinct MI355X data sheet"},
  {"MI350X",          256, 288, 8000, {9228,  4614,  2307,  0,     144.2, 72.1},  "AMD Instinct MI350X data sheet"},
  {"MI325X",          304, 256, 6000, {0,     2615,  1307,  653.7, 163.4, 163.4}, "AMD Instinct MI325X data sheet"},
  {"MI300X",          304, 192, 5300, {0,     2615,  1307,  653.7, 163.4, 163.4}, "AMD Instinct MI300X data sheet"},
  {"MI300A",          228, 128, 5300, {0,     1961,  980.6, 490.3, 122.6, 122.6}, "AMD Instinct MI300A data sheet"},
  {"MI250X",          110, 64,  1638, {0,     191.5, 191.5, 0,     47.9,  47.9},  "AMD Instinct MI200 data sheet, halved: each die is a device"},
  {"MI250",           104, 64,  1638, {0,     181,   181,   0,     45.3,  45.3},  "AMD Instinct MI200 data sheet, halved: each die is a device"},
  {"MI210",           104, 64,  1638, {0,     181,   181,   0,     45.3,  45.3},  "AMD Instinct MI210 data sheet"},
  {"MI100",           120, 32,  1229, {0,     184.6, 184.6, 0,     46.1,  11.5},  "AMD Instinct MI100 data sheet"},
});
// clang-format on

using Words = std::vector<std::string>;

Words wordsOf(std::string_view name) {
  Words words(1);
  for (const char c : foldCase(name)) {
    if (isLower(c) || isDigit(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

bool hasWord(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool fits(const Words& device, const Words& model) {
  // Each of these makes another chip of the same number.
  for (const std::string_view variant : {"laptop", "mobile", "max", "ti", "super", "d", "server"}) {
    if (hasWord(device, variant) && !hasWord(model, variant)) return false;
  }
  return std::all_of(model.begin(), model.end(),
                     [&](const std::string& word) { return hasWord(device, word); });
}

}  // namespace

std::span<const DeviceModel> deviceModels() { return kModels; }

const DeviceModel* findDeviceModel(std::string_view name, double multiprocessors,
                                   double memoryBytes) {
  Words words = wordsOf(name);
  if (memoryBytes > 0) words.push_back(formatFixed(std::ceil(memoryBytes / (1 << 30)), 0) + "gb");
  const DeviceModel* first = nullptr;
  for (const DeviceModel& model : kModels) {
    if (!fits(words, wordsOf(model.name))) continue;
    if (model.multiprocessors == multiprocessors) return &model;
    if (first == nullptr) first = &model;
  }
  return first;
}

}  // namespace tracelane
