#include "base/json.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/format.h"
#include "base/numbers.h"
#include "base/text.h"

#include <nlohmann/json.hpp>

#include <set>

namespace calibrant {
namespace {

constexpr double kLargestExactWhole = 9007199254740992.0;

/// A first pass that builds nothing, and stops at whatever the library's parser would let through in silence.
class StrictnessCheck final : public nlohmann::json_sax<Json> {
public:
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return enter(); }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool number_float(number_float_t value, const string_t& text) override {
        if (value == 0 && text.find_first_of("123456789") < text.find_first_of("eE")) {
            throw InputError("The number " + inQuotes(text) + " is too small to be told from 0.");
        }
        return true;
    }
    bool key(string_t& name) override {
        if (!keysByLevel_.back().insert(name).second) {
            throw InputError("The key " + inQuotes(name) + " is repeated. Keep one of the two.");
        }
        if (keysByLevel_.back().size() > kMaxJsonKeys) {
            throw InputError("A JSON object has more than " + format::counted(kMaxJsonKeys, "key") + ".");
        }
        return true;
    }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
        std::string_view detail = error.what();
        detail.remove_prefix(detail.find(']') + 2);
        throw InputError("This is not valid JSON: " + printable(detail.substr(0, detail.find("; last read"))) + ".");
    }

private:
    bool enter() {
        if (keysByLevel_.size() == kMaxJsonDepth) {
            throw InputError("The JSON nests more than " + format::counted(kMaxJsonDepth, "level") + " deep.");
        }
        keysByLevel_.emplace_back();
        return true;
    }
    bool leave() {
        keysByLevel_.pop_back();
        return true;
    }

    std::vector<std::set<std::string>> keysByLevel_;
};

/// UTF-16 order differs from UTF-8's only in putting U+E000 to U+FFFF after the supplementary planes.
bool precedesInUtf16(const std::string& a, const std::string& b) {
    const auto rank = [](char c) {
        const int byte = static_cast<unsigned char>(c);
        return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte;
    };
    return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

} // namespace

Json parseJson(std::string_view text) {
    if (text.size() > kMaxJsonBytes) {
        throw InputError("The JSON is larger than " + std::to_string(kMaxJsonBytes >> 20U) + " MiB.");
    }
    if (text.find('\0') != std::string_view::npos) {
        throw InputError("This is not valid JSON: it holds a NUL byte. Save it as UTF-8.");
    }
    StrictnessCheck check;
    Json::sax_parse(text, &check);
    return Json::parse(text);
}

std::string canonicalJson(const Json& value) {
    std::vector<std::string> parts;
    if (value.is_object()) {
        for (const auto& member : value.items()) {
            parts.push_back(member.key());
        }
        std::ranges::sort(parts, precedesInUtf16);
        for (std::string& part : parts) {
            part = Json(part).dump() + ':' + canonicalJson(value.at(part));
        }
        return '{' + join(parts, ",") + '}';
    }
    if (value.is_array()) {
        std::ranges::transform(value, std::back_inserter(parts), canonicalJson);
        return '[' + join(parts, ",") + ']';
    }
    return value.is_number() ? format::exact(value.get<double>()) : value.dump();
}

std::string idOfJson(const Json& value) {
    return idFromDigest(sha256(canonicalJson(value)));
}

void appendJsonString(std::string& out, std::string_view text) {
    if (std::ranges::any_of(text,
                            [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' '; })) {
        out += Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    } else {
        (out += '"').append(text) += '"';
    }
}

std::string prettyJson(const Json& value) {
    return value.dump(2) + '\n';
}

Json figureJson(double value) {
    if (std::isnan(value)) {
        return nullptr;
    }
    if (std::isinf(value)) {
        return value > 0 ? "inf" : "-inf";
    }
    const bool whole = value == std::trunc(value) && std::abs(value) <= kLargestExactWhole;
    return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json figuresJson(const std::vector<double>& values) {
    Json list = Json::array();
    std::ranges::transform(values, std::back_inserter(list), figureJson);
    return list;
}

Json intervalJson(const Interval& interval) {
    return std::isnan(interval.low) ? Json() : figuresJson({interval.low, interval.high});
}

std::string JsonField::pathOf(std::string_view key) const {
    return (path_.empty() ? "" : path_ + '.') + std::string(key);
}

void JsonField::mustBe(const std::string& expected) const {
    const std::string found = value_->is_string()       ? inQuotes(value_->get<std::string>())
                              : value_->is_structured() ? std::string("an ") + value_->type_name()
                                                        : value_->dump();
    throw InputError((path_.empty() ? "The file" : path_) + " must be " + expected + ", not " + found + ".");
}

void JsonField::requireObject() const {
    if (!value_->is_object()) {
        mustBe("an object");
    }
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
    requireObject();
    const auto found = value_->find(std::string(key));
    if (found == value_->end() || found->is_null()) {
        return std::nullopt;
    }
    return JsonField(*found, pathOf(key));
}

JsonField JsonField::at(std::string_view key) const {
    if (auto field = find(key)) {
        return *field;
    }
    throw InputError(pathOf(key) + " is missing.");
}

void JsonField::allowOnly(const std::vector<std::string_view>& keys) const {
    requireObject();
    for (const auto& member : value_->items()) {
        if (std::ranges::find(keys, member.key()) == keys.end()) {
            throw InputError("The key " + inQuotes(pathOf(member.key())) + " is unknown. The keys here are " +
                             join({keys.begin(), keys.end()}) + ".");
        }
    }
}

std::vector<JsonField> JsonField::items() const {
    if (!value_->is_array()) {
        mustBe("a list");
    }
    std::vector<JsonField> fields;
    for (const Json& item : *value_) {
        fields.emplace_back(item, path_ + '[' + std::to_string(fields.size()) + ']');
    }
    return fields;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
    requireObject();
    std::vector<std::pair<std::string, JsonField>> fields;
    for (const auto& member : value_->items()) {
        fields.emplace_back(member.key(), JsonField(member.value(), pathOf(printable(member.key()))));
    }
    return fields;
}

std::string JsonField::text() const {
    if (!value_->is_string()) {
        mustBe("text in quotation marks");
    }
    return value_->get<std::string>();
}

std::string JsonField::textAt(std::string_view key, const std::string& fallback) const {
    const auto field = find(key);
    return field ? field->text() : fallback;
}

std::vector<std::string> JsonField::texts() const {
    std::vector<std::string> list;
    std::ranges::transform(items(), std::back_inserter(list), &JsonField::text);
    return list;
}

bool JsonField::boolean() const {
    if (!value_->is_boolean()) {
        mustBe("true or false");
    }
    return value_->get<bool>();
}

double JsonField::number() const {
    if (!value_->is_number()) {
        mustBe("a number");
    }
    return value_->get<double>();
}

std::vector<double> JsonField::numbers() const {
    std::vector<double> list;
    std::ranges::transform(items(), std::back_inserter(list), &JsonField::number);
    return list;
}

Interval JsonField::interval() const {
    const std::vector<double> ends = numbers();
    if (ends.size() != 2 || ends[0] > ends[1]) {
        mustBe("two numbers, the lower first");
    }
    return {ends[0], ends[1]};
}

std::int64_t JsonField::whole() const {
    const double value = number();
    if (value != std::trunc(value) || !within(value, 0, kLargestExactWhole)) {
        mustBe("a whole number that is not negative");
    }
    return static_cast<std::int64_t>(value);
}

double JsonField::figure() const {
    if (*value_ == "inf" || *value_ == "-inf") {
        return *value_ == "inf" ? kInfinity : -kInfinity;
    }
    return value_->is_null() ? kUndefined : number();
}

double JsonField::figureAt(std::string_view key) const {
    const auto field = find(key);
    return field ? field->figure() : kUndefined;
}

} // namespace calibrant
