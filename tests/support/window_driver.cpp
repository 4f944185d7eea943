#include "support/window_driver.h"
#include "contract/contract_page.h"

#include <QAbstractSlider>
#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSettings>
#include <QSignalSpy>
#include <QTabBar>
#include <QTableView>
#include <QTextEdit>

namespace calibrant::test {
namespace {

constexpr int kPatienceMs = 20'000;

bool isCalled(const QWidget* widget, const QString& name) {
    const auto* button = qobject_cast<const QAbstractButton*>(widget);
    return widget->accessibleName() == name || widget->objectName() == name ||
           (button != nullptr && button->text().startsWith(name));
}

template <typename Widget>
QList<Widget*> visibleIn(const QWidget* parent) {
    QList<Widget*> widgets = parent->findChildren<Widget*>();
    widgets.removeIf([](const Widget* widget) { return !widget->isVisible(); });
    return widgets;
}

/// Where the Tab key really goes, once round.
QSet<const QWidget*> tabStopsOf(QWidget* window) {
    QSet<const QWidget*> stops;
    for (int press = 0; press < 300; ++press) {
        QKeyEvent tab(QEvent::KeyPress, Qt::Key_Tab, {});
        QApplication::sendEvent(window->focusWidget() != nullptr ? window->focusWidget() : window, &tab);
        if (stops.contains(window->focusWidget())) {
            break;
        }
        stops.insert(window->focusWidget());
    }
    return stops;
}

/// A widget that is shown before it has a parent flashes up as a window, and takes the keyboard.
class StrayWindowWatch final : public QObject {
    bool eventFilter(QObject* watched, QEvent* event) override {
        const auto* widget = event->type() == QEvent::Show ? qobject_cast<QWidget*>(watched) : nullptr;
        if (widget != nullptr && widget->windowType() == Qt::Window && !widget->inherits("QMainWindow")) {
            qFatal("A %s was shown as a window of its own.", widget->metaObject()->className());
        }
        return false;
    }
};

} // namespace

WindowDriver::WindowDriver(const std::string& home) : watch_(std::make_unique<StrayWindowWatch>()) {
    qApp->installEventFilter(watch_.get());
    qputenv("XDG_DATA_HOME", home.c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(home));
    QDir::setCurrent(QString::fromStdString(scratchPath("")));
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    setUpApplication();
    window_ = std::make_unique<MainWindow>();
    window_->resize(1366, 740);
    window_->show();
    window_->offerLostWork();
    waitUntil([this] { return QTest::qWaitForWindowActive(top()); }, "the window");
}

WindowDriver::~WindowDriver() {
    window_.reset();
    Job::waitForAll();
}

void WindowDriver::waitUntil(const std::function<bool()>& done, const QString& what) const {
    if (!QTest::qWaitFor(done, kPatienceMs)) {
        qCritical().noquote() << "Gave up waiting for" << what << "with this on screen:" << allText();
        throw std::runtime_error(what.toStdString());
    }
}

QWidget* WindowDriver::top() const {
    return QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : window_.get();
}

QWidget* WindowDriver::lookUp(const QString& name, const std::function<bool(QWidget*)>& fits) const {
    const QList<QWidget*> widgets = visibleIn<QWidget>(top());
    const auto found =
        std::ranges::find_if(widgets, [&](QWidget* widget) { return isCalled(widget, name) && fits(widget); });
    return found != widgets.end() ? *found : nullptr;
}

QWidget* WindowDriver::waitFor(const QString& name, const std::function<bool(QWidget*)>& fits) const {
    QWidget* found = nullptr;
    const auto* contracts = window_->findChild<ContractPage*>();
    waitUntil(
        [&] {
            return !contracts->isChecking() && !document().sliceJob().isRunning() &&
                   (found = lookUp(name, fits)) != nullptr;
        },
        name);
    return found;
}

bool WindowDriver::shows(const QString& name) const {
    return lookUp(name, [](const QWidget* /*widget*/) { return true; }) != nullptr;
}

void WindowDriver::load(const std::string& path, const QString& answer) const {
    const QSignalSpy opened(&document(), &StudyDocument::opened);
    window_->open(QString::fromStdString(path));
    if (!answer.isEmpty()) {
        click(answer);
    }
    waitUntil([&] { return !opened.isEmpty(); }, "the file to open");
    QApplication::processEvents();
}

void WindowDriver::openExample(const QString& name) const {
    click("Open the " + name);
    waitUntil([this] { return document().isOpen(); }, "the example to open");
    QApplication::processEvents();
}

void WindowDriver::click(const QString& text) const {
    QWidget* button = waitFor(
        text, [](QWidget* widget) { return qobject_cast<QAbstractButton*>(widget) != nullptr && widget->isEnabled(); });
    QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(7, button->height() / 2));
    QApplication::processEvents();
}

void WindowDriver::type(const QString& name, const QString& text) const {
    auto* box = find<QLineEdit>(name);
    box->selectAll();
    QTest::keyClick(box, Qt::Key_Delete);
    QTest::keyClicks(box, text);
    QFocusEvent leaving(QEvent::FocusOut, Qt::TabFocusReason);
    QApplication::sendEvent(box, &leaving);
    QApplication::processEvents();
}

void WindowDriver::choose(const QString& name, const QString& item) const {
    auto* box = static_cast<QComboBox*>(waitFor(name, [&](QWidget* widget) {
        const auto* candidate = qobject_cast<QComboBox*>(widget);
        return candidate != nullptr && candidate->isEnabled() && candidate->findText(item, Qt::MatchStartsWith) >= 0;
    }));
    const int exact = box->findText(item);
    const int index = exact >= 0 ? exact : box->findText(item, Qt::MatchStartsWith);
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(index, 0));
    QTest::keyClick(box->view(), Qt::Key_Enter);
    QApplication::processEvents();
}

void WindowDriver::showTab(const QString& title) const {
    for (QTabBar* tabs : visibleIn<QTabBar>(top())) {
        for (int i = 0; i < tabs->count(); ++i) {
            if (tabs->tabText(i) == title) {
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(i).center());
            }
        }
    }
    QApplication::processEvents();
}

void WindowDriver::trigger(const QString& menuItem) const {
    const QList<QAction*> actions = window_->findChildren<QAction*>();
    const auto found = std::ranges::find_if(
        actions, [&](const QAction* action) { return action->text().remove('&').startsWith(menuItem); });
    waitUntil([&] { return found != actions.end() && (*found)->isEnabled(); }, menuItem);
    (*found)->trigger();
    QApplication::processEvents();
}

void WindowDriver::answerFileDialog(const std::string& path) const {
    waitUntil([this] { return qobject_cast<QFileDialog*>(top()) != nullptr; }, "a file dialog");
    auto* name = find<QLineEdit>("fileNameEdit");
    name->setText(QString::fromStdString(path));
    QTest::keyClick(name, Qt::Key_Enter);
    QApplication::processEvents();
}

void WindowDriver::drag(QWidget* widget, const QList<QPointF>& path) {
    QTest::mousePress(widget, Qt::LeftButton, {}, path.first().toPoint());
    for (const QPointF& point : path) {
        QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, Qt::LeftButton, {});
        QApplication::sendEvent(widget, &move);
    }
    QTest::mouseRelease(widget, Qt::LeftButton, {}, path.last().toPoint());
    QApplication::processEvents();
}

void WindowDriver::fillInExamples() const {
    for (const QLineEdit* box : visibleIn<QLineEdit>(top())) {
        if (box->text().isEmpty() && box->placeholderText().startsWith("e.g. ")) {
            type(box->accessibleName(), box->placeholderText().mid(5));
        }
    }
}

void WindowDriver::tickAll() const {
    for (const QCheckBox* box : visibleIn<QCheckBox>(top())) {
        if (!box->isChecked()) {
            click(box->text());
        }
    }
}

QString WindowDriver::text(const QString& name) const {
    const QWidget* widget = waitFor(name, [](QWidget* candidate) {
        return candidate->property("text").isValid() && !candidate->inherits("QAbstractButton");
    });
    return widget->property("text").toString();
}

QString WindowDriver::row(const QString& table, int index) const {
    const QAbstractItemModel* model = find<QTableView>(table)->model();
    QStringList cells;
    for (int column = 0; column < model->columnCount(); ++column) {
        cells.append(model->index(index, column).data().toString());
    }
    return cells.join('|');
}

QString WindowDriver::allText() const {
    QStringList texts;
    std::ranges::transform(visibleIn<QLabel>(top()), std::back_inserter(texts), &QLabel::text);
    std::ranges::transform(visibleIn<QTextEdit>(top()), std::back_inserter(texts), &QTextEdit::toPlainText);
    return texts.join('\n');
}

QStringList WindowDriver::inaccessibleControls() const {
    const QSet<const QWidget*> stops = tabStopsOf(top());
    QStringList faults;
    for (const QWidget* widget : visibleIn<QWidget>(top())) {
        const auto* button = qobject_cast<const QAbstractButton*>(widget);
        const bool isControl = button != nullptr || widget->inherits("QLineEdit") || widget->inherits("QComboBox") ||
                               widget->inherits("QSlider") || widget->inherits("QTableView") ||
                               widget->inherits("calibrant::PlotView");
        const bool isNamed = !widget->accessibleName().isEmpty() || (button != nullptr && !button->text().isEmpty());
        // The arrow keys, not Tab, go from one radio button to the next.
        const bool isReached =
            (widget->isEnabled() ? stops.contains(widget) : (widget->focusPolicy() & Qt::TabFocus) != 0) ||
            widget->inherits("QRadioButton");
        if (isControl && !widget->inherits("QTableCornerButton") && !(isNamed && isReached)) {
            faults.append(widget->metaObject()->className() + (' ' + widget->accessibleName()));
        }
    }
    return faults;
}

} // namespace calibrant::test
