#include "parquet_cells.h"

#include "pandas_metadata.h"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <arrow/util/float16.h>
#include <arrow/util/formatting.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/utf8.h>
#include <parquet/exception.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace calibrant {
namespace {

/// The shortest digits at the number's own precision, so that a 32-bit 0.7 is 0.7. A whole number has no exponent,
/// since it may be an id.
template <typename Number>
void appendNumber(Number value, std::string& out) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    char* end = std::to_chars(first, first + digits.size(), value).ptr;
    if constexpr (std::is_floating_point_v<Number>) {
        if (std::abs(value) >= 1e4 && std::abs(value) < 1e21 && std::find(first, end, 'e') != end) {
            double spelt = 0;
            std::from_chars(first, end, spelt);
            end = std::to_chars(first, first + digits.size(), spelt, std::chars_format::fixed).ptr;
        }
    }
    out.append(first, end);
}

template <typename Array>
CellWriter numbersOf(const arrow::Array& array) {
    return [&values = static_cast<const Array&>(array)](std::int64_t row, std::string& out) {
        appendNumber(values.Value(row), out);
    };
}

/// The number of fewest digits that rounds to `half`, unless that is whole. Five digits always do.
double shortestOf(arrow::util::Float16 half) {
    const double exact = half.ToDouble();
    for (int precision = 1; precision <= 5 && exact != std::trunc(exact); ++precision) {
        std::array<char, 32> digits{};
        char* const first = digits.data();
        double rounded = 0;
        std::from_chars(first,
                        std::to_chars(first, first + digits.size(), exact, std::chars_format::general, precision).ptr,
                        rounded);
        if (arrow::util::Float16::FromDouble(rounded) == half) {
            return rounded;
        }
    }
    return exact;
}

CellWriter halvesOf(const arrow::Array& array) {
    return [&values = static_cast<const arrow::HalfFloatArray&>(array)](std::int64_t row, std::string& out) {
        appendNumber(shortestOf(arrow::util::Float16::FromBits(values.Value(row))), out);
    };
}

void appendHex(std::string_view bytes, std::string& out) {
    for (const unsigned char byte : bytes) {
        out += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
}

CellWriter uuidsOf(const arrow::Array& array) {
    return [&values = static_cast<const arrow::FixedSizeBinaryArray&>(array)](std::int64_t row, std::string& out) {
        std::size_t at = 0;
        for (const std::size_t bytes : {4, 2, 2, 2, 6}) {
            out += at > 0 ? "-" : "";
            appendHex(values.GetView(row).substr(at, bytes), out);
            at += bytes;
        }
    };
}

template <typename Array>
CellWriter textsOf(const arrow::Array& array) {
    return [&values = static_cast<const Array&>(array)](std::int64_t row, std::string& out) {
        out += values.GetView(row);
    };
}

/// Older writers store text this way too. Anything else, such as a hash, is given in hex.
template <typename Array>
CellWriter bytesOf(const arrow::Array& array) {
    arrow::util::InitializeUTF8();
    return [&values = static_cast<const Array&>(array)](std::int64_t row, std::string& out) {
        const std::string_view bytes = values.GetView(row);
        const auto isControl = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
        if (std::ranges::none_of(bytes, isControl) && arrow::util::ValidateUTF8(bytes)) {
            out += bytes;
        } else {
            appendHex(bytes, out);
        }
    };
}

template <typename Array>
CellWriter formattedOf(const arrow::Array& array) {
    return [&values = static_cast<const Array&>(array)](std::int64_t row, std::string& out) {
        arrow::internal::StringFormatter<typename Array::TypeClass>(values.type().get())(
            values.Value(row), [&](std::string_view text) { out += text; });
    };
}

CellWriter writerByType(const arrow::Array& array) {
    switch (array.type_id()) {
    case arrow::Type::DOUBLE: return numbersOf<arrow::DoubleArray>(array);
    case arrow::Type::FLOAT: return numbersOf<arrow::FloatArray>(array);
    case arrow::Type::HALF_FLOAT: return halvesOf(array);
    case arrow::Type::INT8: return numbersOf<arrow::Int8Array>(array);
    case arrow::Type::UINT8: return numbersOf<arrow::UInt8Array>(array);
    case arrow::Type::INT16: return numbersOf<arrow::Int16Array>(array);
    case arrow::Type::INT32: return numbersOf<arrow::Int32Array>(array);
    case arrow::Type::UINT32: return numbersOf<arrow::UInt32Array>(array);
    case arrow::Type::INT64: return numbersOf<arrow::Int64Array>(array);
    case arrow::Type::STRING: return textsOf<arrow::StringArray>(array);
    case arrow::Type::LARGE_STRING: return textsOf<arrow::LargeStringArray>(array);
    case arrow::Type::STRING_VIEW: return textsOf<arrow::StringViewArray>(array);
    case arrow::Type::BINARY: return bytesOf<arrow::BinaryArray>(array);
    case arrow::Type::LARGE_BINARY: return bytesOf<arrow::LargeBinaryArray>(array);
    case arrow::Type::BINARY_VIEW: return bytesOf<arrow::BinaryViewArray>(array);
    case arrow::Type::FIXED_SIZE_BINARY: return bytesOf<arrow::FixedSizeBinaryArray>(array);
    case arrow::Type::BOOL: return formattedOf<arrow::BooleanArray>(array);
    case arrow::Type::DATE32: return formattedOf<arrow::Date32Array>(array);
    case arrow::Type::TIMESTAMP: return formattedOf<arrow::TimestampArray>(array);
    case arrow::Type::EXTENSION: {
        const auto& extended = static_cast<const arrow::ExtensionArray&>(array);
        return extended.extension_type()->extension_name() == "arrow.uuid" ? uuidsOf(*extended.storage())
                                                                           : writerByType(*extended.storage());
    }
    case arrow::Type::DICTIONARY: {
        const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
        return [&coded, write = writerByType(*coded.dictionary())](std::int64_t row, std::string& out) {
            write(coded.GetValueIndex(row), out);
        };
    }
    default:
        return [&array](std::int64_t row, std::string& out) {
            PARQUET_ASSIGN_OR_THROW(const auto scalar, array.GetScalar(row));
            out += scalar->ToString();
        };
    }
}

} // namespace

CellWriter writerFor(const arrow::Field& field, const arrow::Array& array) {
    const auto& notes = field.metadata();
    if (!notes || notes->Get("ARROW:extension:name").ValueOr("") != "pandas.period" ||
        array.type_id() != arrow::Type::INT64) {
        return writerByType(array);
    }
    return [&ordinals = static_cast<const arrow::Int64Array&>(array),
            periods = PandasPeriods(notes->Get("ARROW:extension:metadata").ValueOr(""))](
               std::int64_t row, std::string& out) { out += periods.textOf(ordinals.Value(row)); };
}

bool holdsNumbers(const arrow::DataType& type) {
    switch (type.id()) {
    case arrow::Type::EXTENSION: return holdsNumbers(*static_cast<const arrow::ExtensionType&>(type).storage_type());
    case arrow::Type::DICTIONARY: return holdsNumbers(*static_cast<const arrow::DictionaryType&>(type).value_type());
    default: return arrow::is_numeric(type.id()) || arrow::is_decimal(type.id());
    }
}

} // namespace calibrant
