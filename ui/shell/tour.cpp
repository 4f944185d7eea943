#include "shell/tour.h"

#include "base/format.h"
#include "document/qt_text.h"
#include "insight/action_figures.h"
#include "insight/cost_questions.h"
#include "widgets/controls.h"

#include <QStyle>

namespace calibrant {
namespace {

struct Stop {
    const char* title;
    const char* spot;
    const char* text;
};

constexpr std::array<Stop, 5> kStops{{
    {"Can it be trusted?", "reliabilityCard",
     "These are 900 synthetic past cases. Each point sets the model's forecast against what really happened, and on "
     "the diagonal they agree. The bars count the rows behind each point."},
    {"Where nothing is known", "verdictBanner",
     "No case scored under 0.1, so nothing supports a decision there. Choose Hold scores in this bin: a service will "
     "then pass such a case to a person, rather than guess."},
    {"What mistakes cost", "outcomeCard",
     "A false positive is a needless review, and a false negative is a missed event. This table counts each at the "
     "present threshold, and prices it by the costs in the sidebar."},
    {"Your turn", "outcomeCard", ""},
    {"The answer", "costCard", ""},
}};
constexpr std::size_t kExercise = 3;

} // namespace

Tour::Tour(StudyDocument& document)
    : DocumentView(document), title_(heading({})), text_(paragraph()),
      back_(button("Back", [this] { goTo(stop_ - 1); })),
      next_(button("Next", [this] { goTo(stop_ + 1); }, ButtonKind::Primary)), end_(link({}, [this] { end(); })) {
    const auto choice = [this](const QString& text, Guess guess) {
        return button(
            text,
            [this, guess] {
                guess_ = guess;
                goTo(kExercise + 1);
            },
            ButtonKind::Primary);
    };
    guesses_ = widgetOf(row({choice("Yes", Guess::Cheapest), choice("No, a lower one", Guess::Lower),
                             choice("No, a higher one", Guess::Higher)},
                            6));
    text_->setObjectName("tourText");
    setAccessibleName("Guided tour");
    styleAsCard(this, row({Grow{column({title_, text_}, 1)}, back_, next_, guesses_, end_}, 10));
    setTone(this, Tone::Accent);
    hide();
    connect(&document, &StudyDocument::opened, this, &Tour::end);
}

void Tour::begin() {
    show();
    goTo(0);
}

void Tour::end() {
    hide();
    spotlight({});
    document().hideCheapest(false);
}

void Tour::spotlight(const QString& objectName) {
    const auto set = [this](bool isLit) {
        if (spotlit_) {
            spotlit_->setProperty("spotlit", isLit);
            spotlit_->style()->polish(spotlit_);
            spotlit_->update();
        }
    };
    set(false);
    spotlit_ = objectName.isEmpty() ? nullptr : window()->findChild<QWidget*>(objectName);
    set(true);
}

void Tour::goTo(std::size_t stop) {
    stop_ = stop;
    document().hideCheapest(stop <= kExercise);
    Q_EMIT document().destinationRequested(Destination::Overview);
    spotlight(kStops.at(stop).spot);
    title_->setText(QString("Tour, %1 of %2: %3").arg(stop + 1).arg(kStops.size()).arg(kStops.at(stop).title));
    text_->setText(stop > kExercise ? answer() : textOfStop());
    back_->setVisible(stop > 0 && stop <= kExercise);
    next_->setVisible(stop < kExercise);
    guesses_->setVisible(stop == kExercise);
    end_->setText(stop > kExercise ? "Finish the tour" : "Leave the tour");
    stop == kExercise ? focusFirstIn(guesses_) : (stop < kExercise ? next_ : end_)->setFocus();
}

QString Tour::textOfStop() const {
    const auto& costs = document().terms().costs;
    if (stop_ < kExercise || !costs) {
        return kStops.at(stop_).text;
    }
    return qs("A needless review costs " + format::amount(costs->actions.back().price.ifNoEvent) +
              " and a missed event " + format::amount(costs->actions.front().price.ifEvent) + ". Before you look: is " +
              describeThresholds(report().cutoffs) + " the cheapest threshold?");
}

QString Tour::answer() const {
    if (policy() == nullptr) {
        return {};
    }
    const Bill bill = report().bill(*policy());
    const double saving = bill.avoidable();
    const bool actsOnMore = moveToMinimumOf(report()).moreCases > 0;
    const Guess truth = saving == 0 ? Guess::Cheapest : (actsOnMore ? Guess::Lower : Guess::Higher);
    const std::string finding = saving == 0 ? "No other threshold costs less."
                                            : std::string(actsOnMore ? "A lower" : "A higher") + " threshold, " +
                                                  describeThresholds(report().minimum.thresholds) + ", costs " +
                                                  format::amount(bill.minimumTotal) + " and saves " +
                                                  format::amount(saving) + '.';
    return (guess_ == truth ? "✓ Right. " : "Not quite. ") + qs(finding) +
           " Drag the threshold on this curve to check, or choose Cost model in the sidebar. Then export the contract.";
}

void Tour::refresh() {
    // The answer stays as it was given, while the user checks it.
    if (stop_ <= kExercise) {
        text_->setText(textOfStop());
    }
}

} // namespace calibrant
