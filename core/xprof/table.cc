#include "core/xprof/table.h"

#include <cmath>

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

void appendCsvText(std::string& out, std::string_view text) {
  out += '"';
  // A spreadsheet would run these as a formula, even inside quotes.
  if (startsWithAny(text, "\t|\r") || startsWithAny(trimmed(text), "=|+|-|@")) out += '\'';
  for (const char c : toValidUtf8(text)) {
    if (c == '"') out += c;
    const bool control = (static_cast<unsigned char>(c) < ' ' && !isSpace(c)) || c == '\x7f';
    if (control) {
      out += kReplacementCharacter;
    } else {
      out += c;
    }
  }
  out += '"';
}

}  // namespace

double tidy(double value) {
  const double magnitude = std::fabs(value);
  if (!(magnitude < 1e12)) return std::nearbyint(value);
  double scale = 1;
  while (scale < 1e15 && magnitude * scale < 1e11) scale *= 10;
  return std::nearbyint(value * scale) / scale;
}

Table::Table(std::string_view title, std::string_view columns) {
  addColumns(columns);
  if (!title.empty()) property("title", title);
}

Table& Table::addColumns(std::string_view columns) {
  while (!columns.empty()) {
    std::string_view line = takePart(columns, "\n");
    const std::string_view id = takePart(line, "|");
    const std::string_view label = takePart(line, "|");
    columns_.push_back({id, label.empty() ? id : label, line.empty() ? 'n' : line[0]});
  }
  return *this;
}

Table& Table::row(EventId event) {
  events_.push_back(event);
  return *this;
}

Table& Table::number(double value) {
  cells_.push_back({tidy(value), 0, 0});
  return *this;
}

Table& Table::numbers(std::initializer_list<double> values) {
  for (const double value : values) number(value);
  return *this;
}

Table& Table::text(std::string_view value) {
  cells_.push_back({0, texts_.size(), value.size()});
  texts_ += value;
  return *this;
}

Table& Table::flag(bool value) { return number(value ? 1 : 0); }

Table& Table::property(std::string_view key, std::string_view value) {
  properties_.emplace_back(key);
  properties_.emplace_back(value);
  return *this;
}

Table& Table::property(std::string_view key, double value, int decimals, std::string_view unit) {
  return property(key,
                  std::isfinite(value) ? formatFixed(value, decimals).append(unit) : "unknown");
}

std::string_view Table::textOf(const Cell& cell) const {
  return std::string_view(texts_).substr(cell.textStart, cell.textBytes);
}

void Table::writeJson(JsonWriter& out) const {
  out.beginObject().key("cols").beginArray();
  for (const Column& column : columns_) {
    out.beginObject().field("id", column.id).field("label", column.label);
    if (column.id == "tooltip") out.key("p").raw(R"({"role":"tooltip"})");
    out.field("type", column.type == 's' ? "string" : column.type == 'b' ? "boolean" : "number");
    out.endObject();
  }
  out.endArray();
  if (!properties_.empty()) {
    out.key("p").beginObject();
    for (size_t i = 0; i < properties_.size(); i += 2)
      out.field(properties_[i], properties_[i + 1]);
    out.endObject();
  }
  out.key("rows").beginArray();
  const Cell* cell = cells_.data();
  // Tables are long, so a row is spelt out here rather than value by value.
  std::string row;
  for (const EventId event : events_) {
    row = R"({"c":[)";
    for (const Column& column : columns_) {
      row += &column == columns_.data() ? R"({"v":)" : R"(,{"v":)";
      if (column.type == 's') {
        appendJsonString(row, textOf(*cell));
      } else if (column.type == 'b') {
        row += cell->number != 0 ? "true" : "false";
      } else if (std::isfinite(cell->number)) {
        appendDouble(row, cell->number);
      } else {
        row += "null";
      }
      row += '}';
      ++cell;
    }
    row += ']';
    if (event != kNoEvent) {
      appendUnsigned(row.append(R"(,"p":{"event":")"), event);
      row += R"("})";
    }
    out.raw(row += '}');
  }
  out.endArray().endObject();
}

std::string Table::csv() const {
  std::string out;
  for (const Column& column : columns_) {
    appendCsvText(out, column.label);
    out += &column == &columns_.back() ? '\n' : ',';
  }
  for (size_t i = 0; i < cells_.size(); ++i) {
    const Column& column = columns_[i % columns_.size()];
    const Cell& cell = cells_[i];
    if (column.type == 's') {
      appendCsvText(out, textOf(cell));
    } else if (column.type == 'b') {
      out += cell.number != 0 ? "true" : "false";
    } else if (std::isfinite(cell.number)) {
      appendDouble(out, cell.number);
    }
    out += &column == &columns_.back() ? '\n' : ',';
  }
  return out;
}

}  // namespace tracelane
