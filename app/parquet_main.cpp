// calibrant-parquet FOLDER COUNT: reads Parquet for the other two programs, which cannot link Arrow.
//
// It reads COUNT parts from standard input: each one's name, its number of partition columns, and the key and value of
// each of those, all ended by NUL.
//
// It writes frames: the number of rows and of bytes, as two 32-bit integers, then the columns. A column is `t` for text
// or `n` for numbers, each cell's length in 32 bits, and the cells; or `p` and doubles from 0 to 1. The first frame has
// one column: the total of rows, and the columns' names. It then reads the wanted columns from standard input, each as
// `t` or `p` and its number, and writes their rows. A frame of no rows ends the table; one of 2^32-1 rows is an error's
// message.

#include "pandas_metadata.h"
#include "parquet_cells.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iostream>
#include <map>
#include <span>

namespace {

using namespace calibrant;

constexpr std::int64_t kBatchRows = 8192;
constexpr std::size_t kMaxFrameBytes = std::size_t{1} << 30U;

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

struct Wanted {
    std::vector<std::string> names;
    /// `t` or `p` for each.
    std::string kinds;
};

struct PartName {
    std::string name;
    std::map<std::string, std::string> partition;
};

std::vector<PartName> readPartNames(std::size_t count) {
    const auto next = [] {
        std::string field;
        std::getline(std::cin, field, '\0');
        return field;
    };
    std::vector<PartName> parts(count);
    for (PartName& part : parts) {
        part.name = next();
        for (int keys = std::stoi(next()); keys > 0; --keys) {
            const std::string key = next();
            part.partition[key] = next();
        }
    }
    return parts;
}

class Part {
public:
    Part(const std::string& folder, const PartName& part) : partition_(part.partition) {
        parquet::ReaderProperties pages;
        pages.set_page_checksum_verification(true);
        parquet::ArrowReaderProperties properties;
        properties.set_batch_size(kBatchRows);
        properties.set_pre_buffer(false);
        // Without it, a UUID is just 16 bytes.
        properties.set_arrow_extensions_enabled(true);
        // Nanoseconds reach only from 1677 to 2262, and 9999-12-31 is a usual date.
        properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
        parquet::arrow::FileReaderBuilder builder;
        PARQUET_THROW_NOT_OK(builder.OpenFile(folder + part.name, false, pages));
        PARQUET_ASSIGN_OR_THROW(reader_, builder.properties(properties)->Build());
        if (const auto& notes = reader_->parquet_reader()->metadata()->key_value_metadata()) {
            index_ = namedRangeIn(notes->Get("pandas").ValueOr(""), rows());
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
        if (index_ && std::ranges::count(names, index_->name) == 0) {
            names.push_back(index_->name);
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
            if (!array && index_ && index_->name == name && !partition_.contains(name)) {
                const CellWriter writeIndex = [&](std::int64_t row, std::string& out) {
                    out += std::to_string(index_->start + (rowsWritten_ + row) * index_->step);
                };
                appendTexts(batch.num_rows(), writeIndex, cells, 'n');
            } else if (!array) {
                const std::string constant =
                    partition_.contains(name) ? partition_[name] : "(nested or repeated column)";
                appendTexts(batch.num_rows(), [&](std::int64_t /*row*/, std::string& out) { out += constant; }, cells);
            } else if (wanted.kinds[i] != 'p' || !appendProbabilities(*array, cells)) {
                const CellWriter writeCell = writerFor(*batch.schema()->GetFieldByName(name), *array);
                const CellWriter writeOrSkip = [&](std::int64_t row, std::string& out) {
                    array->IsValid(row) ? writeCell(row, out) : void();
                };
                appendTexts(batch.num_rows(), array->null_count() == 0 ? writeCell : writeOrSkip, cells,
                            holdsNumbers(*array->type()) ? 'n' : 't');
            }
        }
        rowsWritten_ += batch.num_rows();
        if (batch.num_rows() > 0) {
            writeFrame(static_cast<std::uint32_t>(batch.num_rows()), cells);
        }
    }

    std::unique_ptr<parquet::arrow::FileReader> reader_;
    std::map<std::string, std::string> partition_;
    std::optional<PandasRange> index_;
    std::int64_t rowsWritten_ = 0;
};

/// pandas stores an unnamed index as a column only where it is not a range, so some parts may have one and others not.
void keepSharedColumns(std::vector<std::string>& columns, std::vector<std::string> others, const std::string& first) {
    const auto dropIndexes = [](std::vector<std::string>& from, const std::vector<std::string>& unlessIn) {
        std::erase_if(from, [&](const std::string& name) {
            return isUnnamedIndex(name) && std::ranges::count(unlessIn, name) == 0;
        });
    };
    dropIndexes(columns, others);
    dropIndexes(others, columns);
    if (!std::ranges::is_permutation(columns, others)) {
        throw std::runtime_error("Its columns are not those of " + first +
                                 ". Write the table again, with the same columns in every part.");
    }
}

void serve(const std::string& folder, const std::vector<PartName>& parts, std::string& current) {
    std::vector<std::string> columns;
    std::int64_t rows = 0;
    for (const PartName& each : parts) {
        current = each.name;
        const Part part(folder, each);
        rows += part.rows();
        if (&each == parts.data()) {
            columns = part.columns();
        }
        keepSharedColumns(columns, part.columns(), parts[0].name);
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
    for (const PartName& each : parts) {
        current = each.name;
        Part(folder, each).write(wanted);
    }
    writeFrame(0, {});
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "calibrant and calibrant-cli run this program to read Parquet. Use one of those.\n";
        return 2;
    }
    std::ios::sync_with_stdio(false);
    std::string part;
    try {
        serve(argv[1], readPartNames(std::stoul(argv[2])), part);
        return 0;
    } catch (const std::exception& error) {
        writeFrame(UINT32_MAX, (*argv[1] == '\0' ? "" : part + ": ") + error.what());
        return 1;
    }
}
