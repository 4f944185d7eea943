#include "shell/main_window.h"

#include "calibration/bins_page.h"
#include "calibration/calibration_page.h"
#include "calibration/checks_dialog.h"
#include "calibration/compare_page.h"
#include "calibration/groups_page.h"
#include "calibration/overview_page.h"
#include "calibration/recalibration_page.h"
#include "calibration/slices_dialog.h"
#include "contract/contract_page.h"
#include "contract/export_dialog.h"
#include "contract/save_memo.h"
#include "costs/costs_page.h"
#include "document/edits.h"
#include "document/own_trust.h"
#include "document/preferences.h"
#include "files/small_files.h"
#include "import/query_dialog.h"
#include "monitor/monitor_page.h"
#include "shell/menus.h"
#include "shell/start_page.h"
#include "shell/tour.h"
#include "sidebar/sidebar.h"
#include "widgets/controls.h"
#include "widgets/notices.h"
#include "widgets/prompts.h"

#include <QApplication>
#include <QCloseEvent>
#include <QFileInfo>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QUndoStack>

namespace calibrant {
namespace {

/// In less, plots and tables become unreadable. A full-HD screen at 200% is just this wide.
constexpr QSize kLeastPage(926, 540);

QPushButton* buttonFor(QAction* action, const QString& text, ButtonKind kind = ButtonKind::Plain) {
    QPushButton* made = button(text, [action] { action->trigger(); }, kind);
    const auto follow = [action, made] {
        made->setEnabled(action->isEnabled());
        made->setToolTip(
            asTooltip(action->toolTip() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')'));
    };
    QObject::connect(action, &QAction::changed, made, follow);
    follow();
    return made;
}

QString droppedFile(const QMimeData* data) {
    return data->urls().size() == 1 ? data->urls().first().toLocalFile() : QString();
}

} // namespace

void setUpApplication() {
    QApplication::setOrganizationName("calibrant");
    QApplication::setApplicationName("calibrant");
    QApplication::setApplicationVersion(CALIBRANT_VERSION);
    QApplication::setDesktopFileName("org.calibrant.Calibrant");
    QApplication::setWindowIcon(QIcon(":/icons/calibrant.svg"));
    applyPreferredTheme();
}

MainWindow::MainWindow()
    : files_(this, document_), tabs_(new QTabBar), pages_(new QStackedWidget), start_(new StartPage),
      contract_(new ContractPage(document_)), monitor_(lazily([this] {
          auto* page = new MonitorPage([this] { return contract_->path(); });
          connect(page, &MonitorPage::studyWritten, &files_, &FileFlow::open);
          return page;
      })),
      sidebar_(new Sidebar(document_, [this] { files_.chooseColumns(); })), tour_(new Tour(document_)),
      notice_(new NoticeBar), status_(new ElidedLabel(Tone::Muted)) {
    buildMenus();
    addPage("Overview", destinations_[Destination::Overview] = new OverviewPage(document_));
    addPage("Bins", destinations_[Destination::Bins] = lazilyOn<BinsPage>(document_));
    addPage("Calibration", lazilyOn<CalibrationPage>(document_));
    addPage("Recalibrate", destinations_[Destination::Recalibration] = lazilyOn<RecalibrationPage>(document_));
    addPage("Groups", destinations_[Destination::Groups] = lazilyOn<GroupsPage>(document_));
    addPage("Compare", lazilyOn<ComparePage>(document_));
    addPage("Costs", destinations_[Destination::Costs] = lazilyOn<CostsPage>(document_));
    addPage("Contract", contract_);
    addPage("Monitor", monitor_);
    pages_->addWidget(start_);
    QWidget* pageArea = scrollingBelow(kLeastPage, pages_);
    pageArea->setObjectName("pages");
    // A notice lies over the page, so that nothing moves under the pointer when it appears.
    auto* layers = new QGridLayout;
    QVBoxLayout* stack = column({new ProgressStrip(document_.loading()), tour_, Grow{pageArea}}, 10);
    connect(&document_, &StudyDocument::jobAdded, stack, [stack](Job* job) {
        auto* strip = new ProgressStrip(*job);
        connect(job, &QObject::destroyed, strip, &QObject::deleteLater);
        stack->insertWidget(0, strip);
    });
    layers->addLayout(stack, 0, 0);
    layers->addWidget(notice_, 0, 0, Qt::AlignBottom);
    QWidget* content = widgetOf(padded(layers, 12, 10));
    content->setObjectName("backdrop");
    setCentralWidget(widgetOf(column({buildHeader(), Grow{row({sidebar_, Grow{content}}, 0)}}, 0)));
    statusBar()->setContentsMargins(10, 0, 0, 0);
    statusBar()->addWidget(status_, 1);
    setAcceptDrops(true);
    setMinimumSize(640, 340);
    connectParts();
    refresh();
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() * 0.92));
}

MainWindow::~MainWindow() {
    // The views refer to the document, which would otherwise go first.
    tabs_->disconnect();
    document_.disconnect();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
}

void MainWindow::buildMenus() {
    const auto forStudy = [this](QAction* action) { return studyActions_.emplace_back(action); };
    QMenu* file = menuBar()->addMenu("&File");
    open_ = file->addAction("&Open…", QKeySequence::Open, this, [this] { files_.chooseAndOpen(); });
    file->addAction("Open a folder of &parts…", this, [this] {
        chooseFolder(this, "Open a folder of CSV or Parquet parts", preferences::lastFolder(),
                     [this](const QString& path) { open(path); });
    });
    file->addAction("Write a query for a &database…", this, [this] { showQueryDialog(this); });
    addRecentMenu(file, files_);
    addExamplesMenu(file, files_);
    file->addSeparator();
    forStudy(
        file->addAction("Columns and &filters…", QKeySequence("Ctrl+L"), this, [this] { files_.chooseColumns(); }));
    forStudy(file->addAction("&Use another cohort…", this, [this] { files_.chooseAnotherCohort(); }));
    file->addSeparator();
    save_ = forStudy(file->addAction("&Save study", QKeySequence::Save, this, [this] { files_.save(); }));
    forStudy(file->addAction("Save study &as…", QKeySequence("Ctrl+Shift+S"), this, [this] { files_.saveAs(); }));
    forStudy(file->addAction("&Close study", QKeySequence("Ctrl+W"), this,
                             [this] { files_.whenWorkIsSafe([this] { document_.close(); }); }));
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    undo_ = document_.undoStack()->createUndoAction(this, "&Undo");
    redo_ = document_.undoStack()->createRedoAction(this, "&Redo");
    undo_->setShortcuts(QKeySequence::Undo);
    redo_->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menuBar()->addMenu("&Edit")->addActions({undo_, redo_});

    addAppearanceActions(menuBar()->addMenu("&View"));

    QMenu* policy = menuBar()->addMenu("&Policy");
    forStudy(policy->addAction("All &checks…", QKeySequence("Ctrl+K"), this, [this] { showChecks(this, document_); }));
    forStudy(policy->addAction("&Hidden slices…", this, [this] { showSlices(this, document_); }));
    export_ =
        forStudy(policy->addAction("&Export contract…", QKeySequence("Ctrl+E"), this, &MainWindow::exportContract));

    memo_ = policy->addAction("Save a decision &memo…", this, [this] {
        saveMemo(this, document_, contract_->isVisible() ? contract_->shownFile() : std::nullopt);
    });
    policy->addAction("Monitor a &live policy", this, &MainWindow::showMonitor);

    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("Take the &tour", this, &MainWindow::beginTour);
    addHelpActions(help, this);
}

QWidget* MainWindow::buildHeader() {
    tabs_->setAccessibleName("Pages");
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    tools_ = widgetOf(row({buttonFor(open_, "Open"), buttonFor(save_, "Save"), buttonFor(undo_, "Undo"),
                           buttonFor(redo_, "Redo"), Stretch{}},
                          6));
    tools_->setMinimumWidth(sidebar_->minimumWidth());
    QWidget* header = widgetOf(
        padded(row({tools_, tabs_, Stretch{}, buttonFor(export_, "Export contract…", ButtonKind::Primary)}, 0), 12, 0));
    header->setObjectName("header");
    header->setMinimumHeight(41);
    return header;
}

void MainWindow::addPage(const QString& title, QWidget* page) {
    const int index = tabs_->addTab(title);
    pages_->addWidget(page);
    addAction({}, QKeySequence(QString("Ctrl+%1").arg(index + 1)), this, [this, page, index] {
        if (tabs_->isTabVisible(index)) {
            showPage(page);
            focusFirstIn(page);
        }
    });
}

void MainWindow::connectParts() {
    connect(start_, &StartPage::openRequested, &files_, &FileFlow::chooseAndOpen);
    connect(start_, &StartPage::fileChosen, &files_, &FileFlow::open);
    connect(start_, &StartPage::exampleChosen, this, [this](Example example) { files_.openExample(example); });
    connect(start_, &StartPage::monitorRequested, this, &MainWindow::showMonitor);

    connect(start_, &StartPage::tourRequested, this, &MainWindow::beginTour);
    connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::refresh);
    connect(tabs_, &QTabBar::currentChanged, notice_, &NoticeBar::dismissUnlessWarning);
    addAction({}, Qt::Key_Escape, notice_, &QWidget::hide);
    qApp->installEventFilter(this);
    connect(contract_, &ContractPage::shownChanged, this, &MainWindow::refresh, Qt::QueuedConnection);
    connect(contract_, &ContractPage::approved, this,
            [this](const QString& path, const QString& keyPath, const PublicKey& key) {
                offerPublicKey("Your approval is saved in " + path +
                                   ". Send that file back to the policy's owner, with your public key.",
                               path, keyPath, key);
            });
    connect(&document_, &StudyDocument::finished, this,
            [this](const QString& message) { notice_->display(Tone::Good, message); });
    connect(&document_, &StudyDocument::warned, this,
            [this](const QString& message) { notice_->display(Tone::Warning, message); });
    connect(&files_, &FileFlow::contractChosen, this, &MainWindow::openContract);
    connect(&files_, &FileFlow::cohortChangedOnDisk, this, [this] {
        notice_->display(
            Tone::Warning,
            "The cohort's file has changed on disk. The figures here are of the file as it was, and cannot be signed.",
            "Load it again", [this] { document_.change("load the cohort again", document_.study(), true); });
    });
    connect(&document_, &StudyDocument::opened, this, [this] {
        notice_->hide();
        isMonitoring_ = false;
        goTo(Destination::Overview);
    });
    connect(&document_, &StudyDocument::changed, this, [this] {
        notice_->dismissRefusal();
        refresh();
    });
    connect(document_.undoStack(), &QUndoStack::cleanChanged, this, [this] { showStatus(pages_->currentWidget()); });
    connect(&document_, &StudyDocument::refused, this, [this](const QString& message) {
        if (QApplication::activeModalWidget() == nullptr) {
            notice_->display(Tone::Bad, message);
        }
    });
    // Queued, so that a dialog in which the remedy was chosen has closed.
    connect(&document_, &StudyDocument::destinationRequested, this, &MainWindow::goTo, Qt::QueuedConnection);
}

void MainWindow::showPage(QWidget* page) {
    refreshTabs();
    tabs_->setCurrentIndex(pages_->indexOf(page));
    refresh();
}

void MainWindow::showMonitor() {
    isMonitoring_ = true;
    showPage(monitor_);
}

void MainWindow::beginTour() {
    files_.openExample(Example::Lab, [this] { tour_->begin(); });
}

void MainWindow::refreshTabs() {
    // The bar moves to each tab in turn as they come and go, and every page on the way would be made.
    const QSignalBlocker quiet(tabs_);
    const bool hasStudy = document_.isOpen();
    const bool hasContract = !contract_->path().isEmpty();
    for (int i = 0; i < tabs_->count(); ++i) {
        const bool visible = hasStudy || (pages_->widget(i) == contract_ && hasContract) ||
                             (pages_->widget(i) == monitor_ && (hasContract || isMonitoring_));
        // QTabBar lays itself out again even when nothing changes.
        if (visible != tabs_->isTabVisible(i)) {
            tabs_->setTabVisible(i, visible);
            // Qt 6.4 leaves the bar its old size unless something else about it changes.
            tabs_->setTabText(i, tabs_->tabText(i));
        }
    }
}

void MainWindow::refresh() {
    refreshTabs();
    const bool hasStudy = document_.isOpen();
    const bool hasContract = !contract_->path().isEmpty();
    QWidget* page = pages_->widget(tabs_->currentIndex());
    if (!hasStudy && !(page == monitor_ && (hasContract || isMonitoring_))) {
        page = hasContract ? static_cast<QWidget*>(contract_) : start_;
    }

    pages_->setCurrentWidget(page);
    sidebar_->setVisible(hasStudy && page != contract_ && page != monitor_);
    for (QAction* action : studyActions_) {
        action->setEnabled(hasStudy);
    }

    memo_->setEnabled(hasStudy || (page == contract_ && hasContract));
    showStatus(page);
}

void MainWindow::showStatus(const QWidget* page) {
    const bool isOfContract = page == contract_ && !contract_->path().isEmpty();
    const QString studyFile = document_.path().isEmpty() ? qs(document_.study().cohort.path) : document_.path();
    const QString file = QFileInfo(isOfContract ? contract_->path() : studyFile).fileName().replace("[*]", "[*][*]");
    setWindowTitle(file.isEmpty() ? "Calibrant[*]" : file + "[*] – Calibrant");
    setWindowModified(document_.isModified() && !isOfContract);

    const std::string& policy = document_.terms().policyName;
    const ContractFile* latest = contract_->latestOf(policy);
    const QString saved =
        document_.path().isEmpty() ? "study not saved yet" : (document_.isModified() ? "unsaved changes" : "saved");
    status_->setText(!document_.isOpen() || isOfContract || page == monitor_
                         ? QString()
                         : (policy.empty() ? "Unnamed policy" : qs(policy)) + " · draft of version " +
                               QString::number(latest != nullptr ? latest->claims.contract.version + 1 : 1) + " · " +
                               saved);
}

void MainWindow::openContract(const QString& path) {
    try {
        contract_->open(path);
        showPage(contract_);
    } catch (const InputError& error) {
        tell(this, "The file could not be opened", error.what());
    }
}

void MainWindow::exportContract() {
    const ContractFile* latest = contract_->latestOf(document_.terms().policyName);
    auto* dialog =
        new ExportDialog(this, document_, latest != nullptr ? qs(latest->path) : QString(), contract_->known());
    connect(dialog, &ExportDialog::exported, this,
            [this](const QString& path, const QString& keyPath, const PublicKey& key) {
                try {
                    own_trust::enrol(document_.terms().policyName, keyPath, key);
                } catch (const InputError& error) {
                    tell(this, "The contract is signed, but your key is not in your trust file", error.what());
                }
                openContract(path);
                offerPublicKey("Signed and written to " + path + ". Whoever checks it needs your public key.", path,
                               keyPath, key);
            });
    present(dialog);
}

void MainWindow::offerPublicKey(const QString& message, const QString& contractPath, const QString& keyPath,
                                const PublicKey& key) {
    const auto save = [this, key](const QString& path) {
        try {
            // Nothing else is replaced, since a private key may lie beside it.
            if (!QFileInfo::exists(path) || readSmallFile(path.toStdString()) != key.pem()) {
                createFile(path.toStdString(), key.pem());
            }
            notice_->display(Tone::Good,
                             "Your public key is in " + path + ". Its fingerprint is " + qs(key.fingerprint()));
        } catch (const InputError& error) {
            tell(this, "The key was not saved", error.what());
        }
    };
    // Others will know the signer by this file's name.
    const QString suggestion = QFileInfo(contractPath).path() + '/' + QFileInfo(keyPath).baseName() + ".pub";
    notice_->display(Tone::Good, message, "Save my public key…", [=, this] {
        chooseNewFile(this, "Save your public key", suggestion, Existing::CallerRefuses, save);
    });
}

void MainWindow::goTo(Destination place) {
    if (place == Destination::Columns) {
        files_.chooseColumns();
    } else if (place == Destination::Slices) {
        showSlices(this, document_);
    } else if (place == Destination::AnotherCohort) {
        files_.chooseAnotherCohort();
    } else {
        showPage(destinations_.at(place));
    }
}

/// On X11 a text box would take Ctrl+E and Ctrl+K for itself. And a command should see what was typed before it.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || watched != focusWidget()) {
        return false;
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    const bool isCommand =
        key->modifiers().testFlag(Qt::ControlModifier) &&
        std::ranges::count(std::array{Qt::Key_E, Qt::Key_K, Qt::Key_S, Qt::Key_Q, Qt::Key_W}, key->key()) > 0;
    if (isCommand) {
        finishTyping(this);
        event->ignore();
    }
    return isCommand;
}

void MainWindow::resizeEvent(QResizeEvent* /*event*/) {
    // The tabs need the room more, as the menus have all of these.
    tools_->setVisible(width() >= sidebar_->minimumWidth() + kLeastPage.width());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    finishTyping(this);
    if (document_.isModified() && !mayClose_) {
        event->ignore();
        files_.whenWorkIsSafe([this] {
            mayClose_ = true;
            close();
        });
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open(droppedFile(event->mimeData()));
}

} // namespace calibrant
