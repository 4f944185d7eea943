#include "cohort/column_choice.h"

#include "cohort/column_values.h"
#include "cohort/query_result.h"

namespace calibrant {
namespace {

using ColumnNames = std::vector<std::string>;

/// Fewer rows than this may all have a probability of 0 or 1.
constexpr std::size_t kRowsThatShowAClass = 10;
/// In standard errors.
constexpr double kClearRise = 3;

bool mentions(const std::string& column, std::string_view words) {
    const std::string key = columnKey(column);
    return std::ranges::any_of(split(words, ' '),
                               [&](std::string_view word) { return key.find(word) != std::string::npos; });
}

bool isNamedAsPrediction(const std::string& column) {
    return mentions(column, "pred guess hat") && !mentions(column, "chat what that");
}

bool isLabelOpen(const ImportSettings& settings) {
    return settings.label.empty() && settings.count.empty() && settings.events.empty();
}

/// An import that names neither score nor outcome was not stored by this program, so no one has settled its weight.
bool isWeightOpen(const ImportSettings& settings) {
    return settings.weight.empty() && (settings.asksAboutWeight || (settings.score.empty() && isLabelOpen(settings)));
}

/// Some tools call the predicted class "label", and leave the outcome under a name of its own.
ColumnNames rivalsOf(const std::string& label, const ColumnNames& columns) {
    return columnKey(label).starts_with("label") ? columnsNamedFor(Role::Event, columns) : ColumnNames();
}

/// The first list that is not empty decides, and only if it has one column.
std::string theOnly(const std::vector<ColumnNames>& lists) {
    const auto first = std::ranges::find_if_not(lists, &ColumnNames::empty);
    return first != lists.end() && first->size() == 1 ? first->front() : "";
}

class ColumnChooser {
public:
    ColumnChooser(const Preview& sample, ImportSettings settings) : sample_(sample), settings_(std::move(settings)) {}

    Proposal choose() {
        const bool findsScore = settings_.score.empty();
        const bool findsLabel = isLabelOpen(settings_);
        const bool findsWeight = isWeightOpen(settings_);
        if (findsScore) {
            findScore();
        }
        if (!settings_.score.empty()) {
            scores_ = scoresIn(sample_, indexOf(settings_.score), settings_);
        }
        if (findsLabel) {
            findLabel();
        }
        if (findsScore && !settings_.score.empty() && settings_.scale != Scale::Raw) {
            checkForConfidence(findsLabel);
        }
        if (findsWeight) {
            findWeight();
        }
        Proposal proposal{settings_, {}};
        for (const auto& [role, question] : questions_) {
            proposal.questions.push_back(question);
        }
        return proposal;
    }

private:
    [[nodiscard]] std::size_t indexOf(const std::string& column) const {
        // A name that two columns have is refused only if it is chosen.
        const auto exact = std::ranges::find(sample_.columns, column);
        return exact != sample_.columns.end() ? exact - sample_.columns.begin() : columnIndex(sample_.columns, column);
    }

    const Contents& contents(const std::string& column) {
        const auto known = contents_.find(column);
        return known != contents_.end() ? known->second : contents_[column] = contentsOf(sample_, indexOf(column));
    }

    [[nodiscard]] ColumnNumbers classes(const std::string& column) const {
        return classesIn(sample_, indexOf(column), settings_);
    }

    /// Of the columns that have a name of their own.
    ColumnNames those(bool Contents::* looksRight, std::string_view words = "") {
        ColumnNames found;
        std::ranges::copy_if(sample_.columns, std::back_inserter(found), [&](const std::string& column) {
            return !column.empty() && mentions(column, words) && std::ranges::count(sample_.columns, column) == 1 &&
                   contents(column).*looksRight;
        });
        return found;
    }

    Separation separation(const std::string& column) {
        return scores_.empty() || !contents(column).isTwoValued
                   ? Separation::Overlapping
                   : separationOf(scores_, classes(column), settings_.scale);
    }

    void ask(Role role, const std::string& question, const std::string& hint) {
        questions_.insert_or_assign(role, ColumnQuestion{role, InputError(question, hint)});
    }

    /// Where there is not exactly one column with a usual name.
    void askWhich(Role role, const std::string& what, const ColumnNames& named, const std::string& likeliest) {
        ask(role,
            (named.empty() ? "No column has a usual name for the " + what + ". The columns are " +
                                 quotedList(sample_.columns) + "."
                           : "More than one column could be the " + what + ": " + quotedList(named) + ".") +
                (likeliest.empty() ? "" : " By its values, " + inQuotes(likeliest) + " is the likeliest."),
            "Choose one with --" + what + ".");
        questions_.at(role).isAboutValues = false;
    }

    bool holdsClasses(const std::string& column) {
        return !contents(column).onlyClasses.empty() &&
               (sample_.rows.size() >= kRowsThatShowAClass || isNamedAsPrediction(column));
    }

    void findScore() {
        const ColumnNames named = columnsNamedFor(Role::Score, sample_.columns);
        ColumnNames fitting = named;
        std::erase_if(fitting, [&](const std::string& column) { return holdsClasses(column); });
        if (fitting.size() == 1) {
            settings_.score = fitting[0];
            return;
        }
        settings_.score = theOnly(
            {fitting, those(&Contents::isProbability, "prob score pred risk"), those(&Contents::isProbability)});
        if (named.empty() || !fitting.empty()) {
            askWhich(Role::Score, "score", fitting, settings_.score);
            return;
        }
        ask(Role::Score,
            "The column " + inQuotes(named[0]) + " holds only " + quotedList(contents(named[0]).onlyClasses) +
                ", so it is a predicted class, not a probability. " +
                (settings_.score.empty() ? "Export the probability of the event, as predict_proba gives it."
                                         : "The score may be " + inQuotes(settings_.score) + "."),
            "Name the column of probabilities with --score.");
    }

    /// Of `columns`, those that could hold what really happened.
    ColumnNames outcomesAmong(ColumnNames columns) {
        std::erase_if(columns, [&](const std::string& column) {
            return column == settings_.score || isNamedAsPrediction(column) || separation(column) == Separation::Cut;
        });
        return columns;
    }

    std::string likeliestOutcome(const ColumnNames& named) {
        return theOnly({outcomesAmong(named),
                        outcomesAmong(those(&Contents::isTwoValued,
                                            "label outcome result target event actual fraud default churn")),
                        outcomesAmong(those(&Contents::isZeroOrOne)), outcomesAmong(those(&Contents::isTwoValued))});
    }

    /// A column named for an event, which the score foretells too or which is the only one that it could foretell.
    std::string rivalOf(const std::string& label) {
        for (const std::string& rival : rivalsOf(label, sample_.columns)) {
            if (!scores_.empty() && contents(rival).isTwoValued &&
                (separation(label) != Separation::Overlapping ||
                 std::abs(riseWith(scores_, classes(rival))) > kClearRise)) {
                return rival;
            }
        }
        return "";
    }

    void findLabel() {
        const ColumnNames named = columnsNamedFor(Role::Label, sample_.columns);
        const auto cut = std::ranges::find_if(
            named, [&](const std::string& column) { return separation(column) == Separation::Cut; });
        if (cut != named.end()) {
            settings_.label = likeliestOutcome(named);
            ask(Role::Label,
                "The column " + inQuotes(*cut) + " is just " + inQuotes(settings_.score) +
                    " cut at a threshold, so it looks like the predicted class, not what really happened. " +
                    (settings_.label.empty()
                         ? "A model cannot be judged against its own predictions. The columns are " +
                               quotedList(sample_.columns) + "."
                         : "The outcome may be " + inQuotes(settings_.label) + "."),
                "Name the column of real outcomes with --label, even if it is this one.");
        } else if (named.size() != 1) {
            settings_.label = likeliestOutcome(named);
            askWhich(Role::Label, "label", named, settings_.label);
        } else if (const std::string rival = rivalOf(named[0]); !rival.empty()) {
            ask(Role::Label,
                "Either " + inQuotes(named[0]) + " or " + inQuotes(rival) +
                    " could be what really happened, since some tools call the predicted class \"label\".",
                "Name the column of real outcomes with --label.");
        } else {
            settings_.label = named[0];
        }
    }

    /// The column with which `label` agrees about as often as the score says, if there is one.
    std::string partnerOf(const std::string& label) {
        const ColumnNumbers outcomes = classes(label);
        for (const std::string& other : those(&Contents::isTwoValued)) {
            const ColumnNumbers agreement = agreementOf(outcomes, classes(other));
            if (other == label || !foretellsAgreement(scores_, outcomes, agreement) ||
                separation(other) == Separation::Cut) {
                continue;
            }
            if (isNamedAsPrediction(other) || std::ranges::count(rivalsOf(label, sample_.columns), other) > 0 ||
                std::ranges::count(rivalsOf(other, sample_.columns), label) > 0 ||
                riseWith(scores_, agreement) > kClearRise) {
                return other;
            }
        }
        return "";
    }

    void checkForConfidence(bool findsLabel) {
        if (std::ranges::any_of(scores_, [](double score) { return score < 0.5; })) {
            return;
        }
        const ColumnNames labels =
            settings_.label.empty() ? columnsNamedFor(Role::Label, sample_.columns) : ColumnNames{settings_.label};
        for (const std::string& label : labels) {
            const std::string partner = partnerOf(label);
            if (partner.empty() && !isHighWhateverHappens(scores_, classes(label))) {
                continue;
            }
            ask(Role::Score,
                "The column " + inQuotes(settings_.score) + " is never under 0.5, and " +
                    (partner.empty() ? "does not rise with " + inQuotes(label)
                                     : "tells how often " + inQuotes(label) + " agrees with " + inQuotes(partner)) +
                    ". So it looks like the confidence in the predicted class, not the probability of the event. "
                    "Export that probability: it is the confidence where the event was predicted, and 1 minus it "
                    "elsewhere.",
                "Name the column of the event's probability with --score, and the real outcomes with --label.");
            settings_.score.clear();
            if (findsLabel && !isNamedAsPrediction(partner)) {
                settings_.label.clear();
            }
            return;
        }
    }

    void findWeight() {
        ColumnNames named = columnsNamedFor(Role::Weight, sample_.columns);
        std::erase_if(named, [&](const std::string& column) {
            const std::array taken{settings_.score,  settings_.label, settings_.count, settings_.events,
                                   settings_.entity, settings_.time,  settings_.by};
            return std::ranges::count(taken, columnKey(column), columnKey) > 0 || !contents(column).couldWeigh;
        });
        if (!named.empty()) {
            ask(Role::Weight,
                (named.size() == 1 ? "The column " : "One of the columns ") + quotedList(named) +
                    " may hold sampling weights, which would change every figure.",
                "If it does, name it with --weight. If not, give --weight none.");
        }
    }

    const Preview& sample_;
    ImportSettings settings_;
    ColumnNumbers scores_;
    std::map<std::string, Contents> contents_;
    std::map<Role, ColumnQuestion> questions_;
};

ImportSettings withoutAbsentColumns(ImportSettings settings, const std::vector<std::string>& columns) {
    const auto isAbsent = [&](const std::string& name) {
        return std::ranges::count(columns, columnKey(name), columnKey) == 0;
    };
    for (std::string* name : {&settings.score, &settings.label, &settings.entity, &settings.time, &settings.weight,
                              &settings.count, &settings.events, &settings.by}) {
        if (isAbsent(*name)) {
            name->clear();
        }
    }
    std::erase_if(settings.id, [&](const std::string& name) { return name != kNoId && isAbsent(name); });
    return settings;
}

ImportSettings withIdAndSheet(ImportSettings settings, const Preview& preview) {
    settings.sheet = preview.sheet;
    if (const ColumnNames ids = columnsNamedFor(Role::Id, preview.columns);
        settings.id.empty() && ids.size() == 1 && settings.count.empty()) {
        settings.id = ids;
    }
    return settings;
}

std::string theColumnOfDates(const Preview& preview) {
    ColumnNames found;
    for (std::size_t i = 0; i < preview.columns.size(); ++i) {
        if (!preview.columns[i].empty() && contentsOf(preview, i).isDate) {
            found.push_back(preview.columns[i]);
        }
    }
    return theOnly({found});
}

/// The query has settled all the rest.
ImportSettings proposalForReduction(const Preview& preview, const ImportSettings& settings) {
    ImportSettings kept;
    kept.encoding = settings.encoding;
    kept.sheet = preview.sheet;
    kept.skipInvalid = settings.skipInvalid;
    return settingsForQueryResult(kept, preview.columns);
}

} // namespace

Proposal chooseColumns(const Preview& sample, ImportSettings settings) {
    return ColumnChooser(sample, std::move(settings)).choose();
}

bool leavesRolesOpen(const ImportSettings& settings, const std::vector<std::string>& columns) {
    const ImportSettings present = withoutAbsentColumns(settings, columns);
    return !isQueryResult(columns) &&
           (present.score.empty() || isLabelOpen(present) || !namesSettleRoles(present, columns));
}

bool hasOneNameForEachRole(const ImportSettings& settings, const std::vector<std::string>& columns) {
    return (!settings.score.empty() || columnsNamedFor(Role::Score, columns).size() == 1) &&
           (!isLabelOpen(settings) || columnsNamedFor(Role::Label, columns).size() == 1);
}

bool namesSettleRoles(const ImportSettings& settings, const std::vector<std::string>& columns) {
    return hasOneNameForEachRole(settings, columns) &&
           (!isLabelOpen(settings) || rivalsOf(columnsNamedFor(Role::Label, columns)[0], columns).empty()) &&
           (!isWeightOpen(settings) || columnsNamedFor(Role::Weight, columns).empty());
}

Proposal proposeSettings(const Preview& sample, ImportSettings settings) {
    if (isQueryResult(sample.columns)) {
        return {proposalForReduction(sample, settings), {}};
    }
    const bool hasNoWeight = settings.weight == kNoWeight;
    settings = withIdAndSheet(withoutAbsentColumns(std::move(settings), sample.columns), sample);
    if (settings.score.empty()) {
        settings.time = theColumnOfDates(sample);
    }
    Proposal proposal = chooseColumns(sample, std::move(settings));
    std::erase_if(proposal.questions,
                  [&](const ColumnQuestion& each) { return hasNoWeight && each.role == Role::Weight; });
    proposal.settings.asksAboutWeight = std::ranges::count(proposal.questions, Role::Weight, &ColumnQuestion::role) > 0;
    return proposal;
}

std::optional<ImportSettings> obviousSettings(const Preview& top) {
    if (isQueryResult(top.columns)) {
        return proposalForReduction(top, {});
    }
    const auto count = [&](Role role) { return columnsNamedFor(role, top.columns).size(); };
    if (count(Role::Score) == 0 || count(Role::Label) != 1 || count(Role::Id) > 1 || top.sheets.size() > 1) {
        return std::nullopt;
    }
    ImportSettings settings = withIdAndSheet({}, top);
    settings.time = theColumnOfDates(top);
    return settings;
}

} // namespace calibrant
