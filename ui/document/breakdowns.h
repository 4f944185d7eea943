#pragma once

#include "document/study_document.h"

namespace calibrant {

using GroupsPtr = std::shared_ptr<const std::vector<Population>>;

/// The open evidence in groups: by a column, or by a period. Each is measured on a worker when first wanted.
class Breakdowns : public QObject {
    Q_OBJECT

public:
    explicit Breakdowns(StudyDocument& document);

    /// Those that this cohort allows. A name is not for showing; titleOf() is.
    [[nodiscard]] QStringList names() const;
    static QString titleOf(const QString& name);

    /// The one that the Groups page shows. Empty if there is none yet.
    [[nodiscard]] const QString& chosen() const { return chosen_; }
    void choose(const QString& name);
    /// Chooses it, for the sake of one of its groups.
    void pointOut(const QString& name, const std::string& group);
    /// That group, once.
    std::optional<std::string> takePointedOut() { return std::exchange(pointedOut_, std::nullopt); }
    /// By month or year, where there are dates, unless other work is under way.
    void measureUsualOnes();

    [[nodiscard]] const std::map<QString, GroupsPtr>& measured() const { return measured_; }
    /// Why the chosen one could not be measured.
    [[nodiscard]] const QString& fault() const { return fault_; }
    [[nodiscard]] Job& job() { return job_; }

Q_SIGNALS:
    void changed();

private:
    void followEvidence();
    void measure(const QString& name);

    StudyDocument& document_;
    int revision_ = -1;
    std::map<QString, GroupsPtr> measured_;
    bool hasTriedPeriods_ = false;
    QString chosen_;
    std::optional<std::string> pointedOut_;
    QString fault_;
    Job job_;
};

} // namespace calibrant
