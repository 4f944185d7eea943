#pragma once

#include "document/study_document.h"
#include "shell/file_flow.h"

#include <QMainWindow>

class QLabel;
class QPushButton;
class QStackedWidget;
class QTabBar;

namespace calibrant {

class ContractPage;

class NoticeBar;
class PublicKey;
class StartPage;
class Tour;

/// Sets the application's names, icon and theme. Once, before the first window.
void setUpApplication();

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    void open(const QString& path) { files_.open(path); }
    void offerLostWork() { files_.offerLostWork(); }
    [[nodiscard]] StudyDocument& document() { return document_; }

private:
    void buildMenus();
    QWidget* buildHeader();
    void addPage(const QString& title, QWidget* page);
    void connectParts();
    void refreshTabs();
    void refresh();
    void showPage(QWidget* page);
    void openContract(const QString& path);
    void exportContract();
    void offerPublicKey(const QString& message, const QString& contractPath, const QString& keyPath,
                        const PublicKey& key);
    void showMonitor();
    void beginTour();
    void showStatus(const QWidget* page);
    void goTo(Destination place);

    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    StudyDocument document_;
    FileFlow files_;
    bool mayClose_ = false;
    /// Shows the Monitor page with no study open.
    bool isMonitoring_ = false;

    /// What can be done only with a study open.
    std::vector<QAction*> studyActions_;
    QAction* open_ = nullptr;
    QAction* save_ = nullptr;
    QAction* undo_ = nullptr;
    QAction* redo_ = nullptr;
    QAction* export_ = nullptr;
    QAction* memo_ = nullptr;

    QWidget* tools_ = nullptr;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    std::map<Destination, QWidget*> destinations_;
    StartPage* start_;
    ContractPage* contract_;
    QWidget* monitor_;
    QWidget* sidebar_;
    Tour* tour_;
    NoticeBar* notice_;
    QLabel* status_;
};

} // namespace calibrant
