#include "document/breakdowns.h"

#include "document/qt_text.h"

namespace calibrant {
namespace {

constexpr QLatin1String kColumn("column ");

/// Months, unless that would be dozens. Empty without dates.
QString usualPeriod(const Evidence& evidence) {
    const auto& days = evidence.rowsByDay;
    return days.empty() ? "" : (days.rbegin()->first.number - days.begin()->first.number > 3 * 366 ? "year" : "month");
}

} // namespace

Breakdowns::Breakdowns(StudyDocument& document) : QObject(&document), document_(document) {
    connect(&document, &StudyDocument::opened, this, [this] { chosen_.clear(); });
    connect(&document, &StudyDocument::changed, this, &Breakdowns::followEvidence);
}

QString Breakdowns::titleOf(const QString& name) {
    return name.startsWith(kColumn) ? name.mid(kColumn.size()) : capitalized(name);
}

QStringList Breakdowns::names() const {
    const Cohort& cohort = *document_.evidence()->cohort;
    const ImportSettings& settings = cohort.source.settings;
    QStringList names = settings.time.empty() ? QStringList() : QStringList{"year", "month", "week"};
    for (const std::string& column : cohort.columns) {
        if (!column.empty() && column != settings.score && column != settings.label &&
            std::ranges::count(settings.id, column) == 0 && !(cohort.queryResult && isQueryResultColumn(column))) {
            names.append(kColumn + qs(column));
        }
    }
    return names;
}

void Breakdowns::followEvidence() {
    if (std::exchange(revision_, document_.evidenceRevision()) == document_.evidenceRevision()) {
        return;
    }
    job_.cancel();
    measured_.clear();
    fault_.clear();
    hasTriedPeriods_ = false;
    if (const EvidencePtr& evidence = document_.evidence()) {
        const std::string& by = evidence->cohort->source.settings.by;
        if (!by.empty()) {
            measured_[kColumn + qs(by)] = GroupsPtr(evidence, &evidence->groups);
        }
        if (!names().contains(chosen_)) {
            chosen_ = by.empty() ? usualPeriod(*evidence) : kColumn + qs(by);
        }
    }
}

void Breakdowns::choose(const QString& name) {
    chosen_ = name;
    fault_.clear();
    if (!name.isEmpty() && !measured_.contains(name)) {
        measure(name);
    }
    Q_EMIT changed();
}

void Breakdowns::pointOut(const QString& name, const std::string& group) {
    pointedOut_ = group;
    choose(name);
}

void Breakdowns::measureUsualOnes() {
    const QString period = usualPeriod(*document_.evidence());
    if (!period.isEmpty() && !job_.isRunning() && !measured_.contains(period) &&
        !std::exchange(hasTriedPeriods_, true)) {
        measure(period);
    }
}

void Breakdowns::measure(const QString& name) {
    const auto work = [name, evidence = document_.evidence()](Progress& progress) {
        const Cohort& cohort = *evidence->cohort;
        const Grouping grouping = name.startsWith(kColumn)
                                      ? groupingByColumn(cohort, titleOf(name).toStdString(), progress)
                                      : groupingByPeriod(cohort, kPeriodNames.parse(name.toStdString(), "A period"));
        return std::make_shared<const std::vector<Population>>(measureGroups(*evidence, grouping, progress));
    };
    job_.start(
        work,
        [this, name](const GroupsPtr& groups) {
            measured_[name] = Job::freedOnWorker(groups);
            Q_EMIT changed();
        },
        [this, name](const QString& message) {
            fault_ = name == chosen_ ? message : fault_;
            Q_EMIT changed();
        });
}

} // namespace calibrant
