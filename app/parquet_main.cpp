// calibrant-parquet FOLDER PART...: reads Parquet for the other two programs, which cannot link Arrow.
//
// It writes frames: the number of rows and of bytes, as two 32-bit integers, then the columns. A column is `t` for text
// or `n` for numbers, each cell's length in 32 bits, and the cells; or `p` and doubles from 0 to 1. The first frame has
// one column: the total of rows, and the columns' names. It then reads the wanted columns from standard input, each as
// `t` or `p` and its number, and writes their rows. A frame of no rows ends the table; one of 2^32-1 rows is an error's
// message.

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/formatting.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <map>
#include <span>

namespace {

constexpr std::int64_t kBatchRows = 8192;
constexpr std::size_t kMaxFrameBytes = std::size_t{1} << 30U;

using CellWriter = std::function<void(std::int64_t row, std::string& out)>;

void writeFrame(std::uint32_t rows, std::string_view cells) {
    const std::array<std::uint32_t, 2> head{rows, static_cast<std::uint32_t>(cells.size())};
    std::cout.write(reinterpret_cast<const char*>(head.data()), sizeof head) << cells << std::flush;
}

void appendTexts(std::int64_t rows, const CellWriter& writeCell, std::string& frame, char kind = 't') {
    const std::size_t lengths = (frame += kind).size();
    frame.resize(lengths + 4 * rows);
    for (std::int64_t row = 0; row < rows; ++row) {
        const std::size_t start = frame.size();
        writeCell(row, frame);
        if (frame.size() > kMaxFrameBytes) {
            throw std::runtime_error("Its cells are too long.");
        }
        const auto length = static_cast<std::uint32_t>(frame.size() - start);
        std::memcpy(frame.data() + lengths + 4 * row, &length, 4);
    }
    for (std::size_t at = frame.find('\0', lengths + 4 * rows); at != std::string::npos; at = frame.find('\0', at)) {
        frame[at] = '?';
    }
}

/// False, with nothing written, unless every cell is a double from 0 to 1.
bool appendProbabilities(const arrow::Array& array, std::string& frame) {
    if (array.type_id() != arrow::Type::DOUBLE || array.null_count() > 0) {
        return false;
    }
    const std::span values(static_cast<const arrow::DoubleArray&>(array).raw_values(), array.length());
    if (!std::ranges::all_of(values, [](double value) { return !std::signbit(value) && value <= 1; })) {
        return false;
    }
    (frame += 'p').append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    return true;
}

/// The shortest digits at the column's own precision, so that a 32-bit 0.7 is 0.7.
template <typename Array>
CellWriter numbersOf(const arrow::Array& array) {
    return [&values = static_cast<const Array&>(array)](std::int64_t row, std::string& out) {
        std::array<char, 32> digits{};
        out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), values.Value(row)).ptr);
    };
}

template <typename Array>
CellWriter textsOf(const arrow::Array& array) {
    return [&values = static_cast<const Array&>(array)](std::int64_t row, std::string& out) {
        out += values.GetView(row);
    };
}

template <typename Array>
CellWriter bytesOf(const arrow::Array& array) {
    return [&values = static_cast<const Array&>(array)](std::int64_t row, std::string& out) {
        // Older writers store text this way too.
        for (const char c : values.GetView(row)) {
            const auto byte = static_cast<unsigned char>(c);
            byte >= ' ' && byte < 0x7f
                ? out += c
                : out += {'\\', 'x', "0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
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

CellWriter writerFor(const arrow::Array& array) {
    switch (array.type_id()) {
    case arrow::Type::DOUBLE: return numbersOf<arrow::DoubleArray>(array);
    case arrow::Type::FLOAT: return numbersOf<arrow::FloatArray>(array);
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
    case arrow::Type::FIXED_SIZE_BINARY: return bytesOf<arrow::FixedSizeBinaryArray>(array);
    case arrow::Type::BOOL: return formattedOf<arrow::BooleanArray>(array);
    case arrow::Type::DATE32: return formattedOf<arrow::Date32Array>(array);
    case arrow::Type::TIMESTAMP: return formattedOf<arrow::TimestampArray>(array);
    case arrow::Type::EXTENSION: return writerFor(*static_cast<const arrow::ExtensionArray&>(array).storage());
    case arrow::Type::DICTIONARY: {
        const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
        return [&coded, write = writerFor(*coded.dictionary())](std::int64_t row, std::string& out) {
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

bool holdsNumbers(const arrow::DataType& type) {
    switch (type.id()) {
    case arrow::Type::EXTENSION: return holdsNumbers(*static_cast<const arrow::ExtensionType&>(type).storage_type());
    case arrow::Type::DICTIONARY: return holdsNumbers(*static_cast<const arrow::DictionaryType&>(type).value_type());
    default: return arrow::is_numeric(type.id()) || arrow::is_decimal(type.id());
    }
}

std::string withoutPercentEscapes(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned byte = 0;
        const bool isEscape = text[i] == '%' && i + 2 < text.size() &&
                              std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
        plain += isEscape ? static_cast<char>(byte) : text[i];
        i += isEscape ? 2 : 0;
    }
    return plain;
}

struct Wanted {
    std::vector<std::string> names;
    /// `t` or `p` for each.
    std::string kinds;
};

class Part {
public:
    Part(const std::string& folder, const std::string& name) {
        parquet::ArrowReaderProperties properties;
        properties.set_batch_size(kBatchRows);
        properties.set_pre_buffer(false);
        parquet::arrow::FileReaderBuilder builder;
        PARQUET_THROW_NOT_OK(builder.OpenFile(folder + name));
        PARQUET_ASSIGN_OR_THROW(reader_, builder.properties(properties)->Build());
        // Spark keeps a partition's column in folders named key=value.
        for (const auto& step : std::filesystem::path(folder.empty() ? "" : name).parent_path()) {
            if (const std::size_t sign = step.string().find('='); sign != std::string::npos) {
                const std::string value = withoutPercentEscapes(step.string().substr(sign + 1));
                partition_[withoutPercentEscapes(step.string().substr(0, sign))] =
                    value == "__HIVE_DEFAULT_PARTITION__" ? "" : value;
            }
        }
    }

    [[nodiscard]] std::int64_t rows() const { return reader_->parquet_reader()->metadata()->num_rows(); }

    [[nodiscard]] std::vector<std::string> columns() const {
        std::vector<std::string> names;
        for (const auto& field : reader_->manifest().schema_fields) {
            names.push_back(field.field->name());
        }
        for (const auto& [key, value] : partition_) {
            if (std::ranges::count(names, key) == 0) {
                names.push_back(key);
            }
        }
        return names;
    }

    void write(const Wanted& wanted) {
        std::vector<int> leaves;
        for (const auto& field : reader_->manifest().schema_fields) {
            if (field.is_leaf() && std::ranges::count(wanted.names, field.field->name()) > 0) {
                leaves.push_back(field.column_index);
            }
        }
        std::string cells;
        for (int group = 0; group < reader_->num_row_groups(); ++group) {
            PARQUET_ASSIGN_OR_THROW(const auto batches, reader_->GetRecordBatchReader({group}, leaves));
            for (const auto& result : *batches) {
                PARQUET_ASSIGN_OR_THROW(const auto batch, result);
                writeBatch(*batch, wanted, cells);
            }
        }
    }

private:
    void writeBatch(const arrow::RecordBatch& batch, const Wanted& wanted, std::string& cells) {
        cells.clear();
        for (std::size_t i = 0; i < wanted.names.size(); ++i) {
            const std::string& name = wanted.names[i];
            const auto array = batch.GetColumnByName(name);
            if (!array) {
                const std::string constant =
                    partition_.contains(name) ? partition_[name] : "(nested or repeated column)";
                appendTexts(batch.num_rows(), [&](std::int64_t /*row*/, std::string& out) { out += constant; }, cells);
            } else if (wanted.kinds[i] != 'p' || !appendProbabilities(*array, cells)) {
                const CellWriter writeCell = writerFor(*array);
                const CellWriter writeOrSkip = [&](std::int64_t row, std::string& out) {
                    array->IsValid(row) ? writeCell(row, out) : void();
                };
                appendTexts(batch.num_rows(), array->null_count() == 0 ? writeCell : writeOrSkip, cells,
                            holdsNumbers(*array->type()) ? 'n' : 't');
            }
        }
        if (batch.num_rows() > 0) {
            writeFrame(static_cast<std::uint32_t>(batch.num_rows()), cells);
        }
    }

    std::unique_ptr<parquet::arrow::FileReader> reader_;
    std::map<std::string, std::string> partition_;
};

void serve(const std::string& folder, const std::vector<std::string>& parts, std::string& current) {
    std::vector<std::string> columns;
    std::int64_t rows = 0;
    for (const std::string& name : parts) {
        const Part part(folder, current = name);
        rows += part.rows();
        if (&name == parts.data()) {
            columns = part.columns();
        } else if (!std::ranges::is_permutation(columns, part.columns())) {
            throw std::runtime_error("Its columns are not those of " + parts[0] + ".");
        }
    }
    std::string header;
    appendTexts(
        1 + std::ssize(columns),
        [&](std::int64_t i, std::string& out) { out += i == 0 ? std::to_string(rows) : columns[i - 1]; }, header);
    writeFrame(static_cast<std::uint32_t>(1 + columns.size()), header);

    Wanted wanted;
    char kind = 0;
    for (std::size_t column = 0; std::cin >> kind >> column;) {
        wanted.names.push_back(columns.at(column));
        wanted.kinds += kind;
    }
    for (const std::string& name : parts) {
        Part(folder, current = name).write(wanted);
    }
    writeFrame(0, {});
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 3) {
        std::cerr << "calibrant and calibrant-cli run this program to read Parquet. Use one of those.\n";
        return 2;
    }
    std::ios::sync_with_stdio(false);
    std::string part;
    try {
        serve(argv[1], {argv + 2, argv + argc}, part);
        return 0;
    } catch (const std::exception& error) {
        writeFrame(UINT32_MAX, (*argv[1] == '\0' ? "" : part + ": ") + error.what());
        return 1;
    }
}
