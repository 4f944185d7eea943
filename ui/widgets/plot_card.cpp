#include "widgets/plot_card.h"

#include "document/preferences.h"
#include "files/small_files.h"
#include "plots/plot_view.h"
#include "widgets/controls.h"
#include "widgets/prompts.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace calibrant {
namespace {

void save(PlotView* plot, PlotFormat format, const QString& ending) {
    const QString suggestion = unusedPath(preferences::lastFolder(), plot->accessibleName().toLower(), ending);
    chooseNewFile(plot, "Save the plot", suggestion, Existing::AskToReplace, [plot, format](const QString& path) {
        try {
            replaceFile(path.toStdString(), plot->exported(format).toStdString(),
                        format == PlotFormat::Csv ? Content::Table : Content::Other);
        } catch (const InputError& error) {
            tell(plot, "The plot was not saved", error.what());
        }
    });
}

QMenu* menuFor(PlotView* plot) {
    auto* menu = new QMenu(plot);
    const auto add = [&](const QString& text, const QKeySequence& keys, const std::function<void()>& act) {
        QAction* action = menu->addAction(text, keys, plot, act);
        action->setShortcutContext(Qt::WidgetShortcut);
        plot->addAction(action);
    };
    add("Zoom &in", Qt::Key_Plus, [plot] { plot->zoom(2); });
    add("Zoom &out", Qt::Key_Minus, [plot] { plot->zoom(0.5); });
    add("&Reset zoom", Qt::Key_0, [plot] { plot->resetZoom(); });
    menu->addSeparator();
    add("&Copy picture", QKeySequence::Copy,
        [plot] { QApplication::clipboard()->setImage(QImage::fromData(plot->exported(PlotFormat::Png))); });
    add("Save as &PNG…", {}, [plot] { save(plot, PlotFormat::Png, ".png"); });
    add("Save as &SVG…", {}, [plot] { save(plot, PlotFormat::Svg, ".svg"); });
    add("Save as PD&F…", {}, [plot] { save(plot, PlotFormat::Pdf, ".pdf"); });
    add("Save its &numbers as CSV…", {}, [plot] { save(plot, PlotFormat::Csv, ".csv"); });
    plot->setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(plot, &QWidget::customContextMenuRequested, menu,
                     [plot, menu](QPoint at) { menu->popup(plot->mapToGlobal(at)); });
    return menu;
}

} // namespace

QFrame* plotCard(QWidget* title, PlotView* plot, QWidget* beside, QWidget* body) {
    QMenu* menu = menuFor(plot);
    QPushButton* more = link(" ••• ", [] {});
    QObject::connect(more, &QPushButton::clicked, menu,
                     [more, menu] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    QObject::connect(plot, &PlotView::visibilityChanged, more, &QWidget::setVisible);
    more->hide();
    more->setAccessibleName("Menu of " + plot->accessibleName());
    more->setToolTip(asTooltip(
        "Zoom, copy or save. The wheel zooms too; drag with Shift, or press Shift and an arrow key, to move about."));
    return card(column({beside != nullptr ? row({title, Grow{beside}, more}) : row({Grow{title}, more}),
                        Grow{body != nullptr ? body : plot}},
                       2));
}

QFrame* plotCard(PlotView* plot, const QString& explanation) {
    QLabel* title = elidedHeading(plot->accessibleName());
    QFrame* made = plotCard(title, plot);
    made->setToolTip(asTooltip(explanation));
    plot->setAccessibleDescription(explanation);
    return made;
}

} // namespace calibrant
