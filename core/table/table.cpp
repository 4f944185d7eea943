#include "table/table.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "table/limits.h"

#include <tbb/parallel_pipeline.h>

#include <array>

namespace calibrant {

void Table::setColumns(std::vector<std::string> names) {
    if (names.size() > kMaxColumns) {
        throw InputError("The table has more than " + format::counted(kMaxColumns, "column") +
                         ". Export only those needed.");
    }
    columns_ = std::move(names);
}

void Table::select(std::span<const std::size_t> columns, std::size_t probabilitySlot) {
    probabilitySlot_ = probabilitySlot;
    slots_.assign(columns_.size(), kUnselected);
    width_ = 0;
    for (const std::size_t column : columns) {
        slots_.at(column) = width_++;
    }
}

bool Table::fetchAfresh(Batch& batch) {
    batch.width = width_;
    batch.text.clear();
    batch.typed.clear();
    batch.isLastRowUnterminated = false;
    batch.cells.clear();
    batch.lines.clear();
    batch.faults.clear();
    batch.probabilities.clear();
    const bool fetched = fetch(batch);
    if (batch.firstLine > kMaxLines) {
        failWithTooManyRows();
    }
    return fetched;
}

bool Table::next(Batch& batch) {
    if (!fetchAfresh(batch)) {
        return false;
    }
    split(batch);
    return true;
}

void Table::scan(Progress& progress, const BatchWork& work) {
    // An error waits for its turn, so that the one reported is the file's first, whichever thread met which.
    struct Slot {
        Batch batch;
        std::function<void()> finish;
        std::exception_ptr error;
    };
    std::array<Slot, 16> slots;
    std::size_t fetched = 0;
    bool failed = false;

    const auto read = [&](tbb::flow_control& flow) {
        Slot* slot = &slots.at(fetched++ % slots.size());
        try {
            progress.report("Reading rows", fractionRead());
            if (failed || !fetchAfresh(slot->batch)) {
                flow.stop();
            }
        } catch (const InputError&) {
            slot->error = std::current_exception();
            failed = true;
        }
        return slot;
    };
    const auto convert = [&](Slot* slot) {
        try {
            if (!slot->error) {
                split(slot->batch);
                slot->finish = work(slot->batch);
            }
        } catch (const InputError&) {
            slot->error = std::current_exception();
        }
        return slot;
    };
    const auto finish = [](Slot* slot) {
        if (slot->error) {
            std::rethrow_exception(slot->error);
        }
        slot->finish();
    };
    tbb::parallel_pipeline(slots.size(), tbb::make_filter<void, Slot*>(tbb::filter_mode::serial_in_order, read) &
                                             tbb::make_filter<Slot*, Slot*>(tbb::filter_mode::parallel, convert) &
                                             tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order, finish));
}

std::vector<std::size_t> columnsOfSlots(std::span<const std::size_t> slotOfColumn, std::size_t width) {
    std::vector<std::size_t> columnOfSlot(width);
    for (std::size_t column = 0; column < slotOfColumn.size(); ++column) {
        if (slotOfColumn[column] != kUnselected) {
            columnOfSlot[slotOfColumn[column]] = column;
        }
    }
    return columnOfSlot;
}

void failWithTooManyRows() {
    throw InputError("The table has more than " + format::counted(kMaxLines, "row") +
                     ". Group its rows by score first.");
}

} // namespace calibrant
