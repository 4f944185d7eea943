#pragma once

#include "shell/main_window.h"
#include "support/fixtures.h"

namespace calibrant::test {

/// The real window, worked through mouse and keyboard events. Controls are found as a person or a screen reader finds
/// them: by their text or accessible name, in the dialog on top. Each step waits by polling, and throws if what it
/// needs does not appear.
class WindowDriver {
public:
    /// `home` holds its settings and its data folder.
    explicit WindowDriver(const std::string& home = scratchPath("home"));
    ~WindowDriver();

    [[nodiscard]] MainWindow& window() const { return *window_; }
    [[nodiscard]] StudyDocument& document() const { return window_->document(); }

    template <typename Widget>
    Widget* find(const QString& name) const {
        return static_cast<Widget*>(
            waitFor(name, [](QWidget* widget) { return dynamic_cast<Widget*>(widget) != nullptr; }));
    }
    [[nodiscard]] bool shows(const QString& name) const;
    /// The dialog on top, or else the window.
    [[nodiscard]] QWidget* top() const;

    /// Opens a file and waits for its study, giving `answer` to the question about unsaved work.
    void load(const std::string& path, const QString& answer = {}) const;
    void openExample(const QString& name) const;
    void click(const QString& text) const;
    /// Replaces a box's text and leaves the box.
    void type(const QString& name, const QString& text) const;
    /// Picks the first item that starts with `item`.
    void choose(const QString& name, const QString& item) const;
    void showTab(const QString& title) const;
    void trigger(const QString& menuItem) const;
    void answerFileDialog(const std::string& path) const;
    static void drag(QWidget* widget, const QList<QPointF>& path);
    /// Fills in each empty box that a contract needs with the example that it shows.
    void fillInExamples() const;
    void tickAll() const;

    /// A label's or a box's text, by its object name or accessible name.
    [[nodiscard]] QString text(const QString& name) const;
    /// A table's row, with bars between its cells.
    [[nodiscard]] QString row(const QString& table, int index) const;
    /// All the text in labels and summaries that can be seen on top.
    [[nodiscard]] QString allText() const;
    /// The controls on top that a screen reader could not name, or the keyboard could not reach.
    [[nodiscard]] QStringList inaccessibleControls() const;

private:
    [[nodiscard]] QWidget* lookUp(const QString& name, const std::function<bool(QWidget*)>& fits) const;
    QWidget* waitFor(const QString& name, const std::function<bool(QWidget*)>& fits) const;
    void waitUntil(const std::function<bool()>& done, const QString& what) const;

    std::unique_ptr<QObject> watch_;
    std::unique_ptr<MainWindow> window_;
};

} // namespace calibrant::test
