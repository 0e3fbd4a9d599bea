#include "core/tables/writers.h"

#include "core/base/names.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

// Twelve digits would round a long time, which is exact to the picosecond.
double numberOf(const Column& column, size_t row) {
  const double number = column.read(row).number();
  const bool isLongTime =
      column.unit == Unit::kMs && std::fabs(number) > 1e3 && std::fabs(number) < 1e6;
  return isLongTime ? std::nearbyint(number * kPicosPerMilli) / kPicosPerMilli : tidy(number);
}

void appendCsvText(std::string& out, std::string_view text, CsvStyle style) {
  const bool quoted = style != CsvStyle::kPlain || containsAny(text, {",", "\"", "\n", "\r"});
  if (quoted) out += '"';
  // A spreadsheet would run these as a formula, even inside quotes.
  if (startsWithAny(text, {"\t", "\r"}) || startsWithAny(trimmed(text), {"=", "+", "-", "@"}))
    out += '\'';
  for (const char c : toValidUtf8(text)) {
    if (c == '"') out += c;
    const bool control = (static_cast<unsigned char>(c) < ' ' && !isSpace(c)) || c == '\x7f';
    if (control) {
      out += kReplacementCharacter;
    } else {
      out += c;
    }
  }
  if (quoted) out += '"';
}

}  // namespace

std::string cellText(const Column& column, size_t row) {
  if (column.unit == Unit::kText) return std::string(column.read(row).text());
  const double number = numberOf(column, row);
  if (!std::isfinite(number)) return {};
  if (column.unit == Unit::kFlag) return number != 0 ? "true" : "false";
  std::string text;
  appendDouble(text, number);
  return text;
}

void writeCell(JsonWriter& out, const Column& column, size_t row) {
  if (column.unit == Unit::kText) {
    out.value(column.read(row).text());
    return;
  }
  const std::string text = cellText(column, row);
  out.raw(text.empty() ? "null" : text);
}

void writeColumns(JsonWriter& out, const std::vector<const Column*>& columns) {
  out.beginArray();
  for (const Column* column : columns) {
    out.beginObject().field("id", column->id).field("label", column->label);
    out.field("unit", unitName(column->unit)).field("detail", column->isDetail).endObject();
  }
  out.endArray();
}

void writeRows(JsonWriter& out, const TablePage& page) {
  out.beginArray();
  for (const uint32_t row : page.rows) {
    out.beginObject();
    for (const Column* column : page.columns) writeCell(out.key(column->id), *column, row);
    out.endObject();
  }
  out.endArray();
}

std::string csvOf(const TablePage& page, CsvStyle style) {
  std::string out;
  const auto endCell = [&](size_t i) { out += i + 1 == page.columns.size() ? '\n' : ','; };
  for (size_t i = 0; i < page.columns.size(); ++i) {
    const Column& column = *page.columns[i];
    appendCsvText(out, style == CsvStyle::kPlain ? column.id : column.label, style);
    endCell(i);
  }
  for (const uint32_t row : page.rows) {
    for (size_t i = 0; i < page.columns.size(); ++i) {
      const Column& column = *page.columns[i];
      if (column.unit == Unit::kText) {
        appendCsvText(out, column.read(row).text(), style);
      } else if (style == CsvStyle::kAllQuoted) {
        out += '"' + cellText(column, row) + '"';
      } else {
        out += cellText(column, row);
      }
      endCell(i);
    }
  }
  return out;
}

}  // namespace tracelane
