#pragma once

#include "policy/slices.h"
#include "study/evidence.h"

namespace calibrant {

/// What a search of the evidence's other columns found. It depends on no cost or bin, so it is made once, on a worker,
/// and then priced with each change of the terms.
struct SliceSearch {
    struct Found {
        Slice slice;
        /// Its categories, by their columns, any of which could be held as a group.
        std::map<std::string, std::string> categories;
        /// What must be added to its log-odds to make them right.
        double shift = 0;
        /// Only their names and tallies are filled in.
        Population rows;
        std::map<std::string, Population> byGroup;
    };

    /// The columns that were left out as known only after the outcome.
    std::set<std::string, std::less<>> afterOutcome;
    std::vector<std::string> searched = {};
    std::vector<Found> found = {};
    /// For each column of categories, those that are common enough to be searched.
    std::map<std::string, std::vector<std::string>> categories = {};
};

using SliceSearchPtr = std::shared_ptr<const SliceSearch>;

/// Reads the cohort's file again, if it has other columns. Throws InputError if that has changed, or is a pipe.
SliceSearch searchSlices(const Evidence& evidence, const SliceAnswers& answers, Progress& progress);

/// Whether searchSlices() has anything to read.
bool hasColumnsToSearch(const Evidence& evidence, const SliceAnswers& answers);

/// On the rows that the terms do not hold.
SliceFindings priceSlices(const SliceSearch& search, const ResolvedTerms& terms, const Report& report);

} // namespace calibrant
