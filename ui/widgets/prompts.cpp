#include "widgets/prompts.h"

#include "widgets/controls.h"

#include <QFileDialog>
#include <QRegularExpression>
#include <QScreen>

namespace calibrant {
namespace {

QFileDialog* fileDialog(QWidget* parent, const QString& title, const QString& start, OnPath onChosen) {
    auto* dialog = new QFileDialog(parent, title, start);
    // Queued, so that this dialog has gone before the next one opens.
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(onChosen), Qt::QueuedConnection);
    return dialog;
}

void fitToScreen(QWidget* dialog) {
    constexpr QSize frame(10, 40);
    const QSize room = dialog->screen()->availableSize() - frame;
    if (const QSize least = dialog->minimumSizeHint(); least.boundedTo(room) != least) {
        dialog->setLayout(column({Grow{scrollingBelow({}, widgetOf(dialog->layout()))}}));
    }
    if (dialog->size().boundedTo(room) != dialog->size() && dialog->testAttribute(Qt::WA_Resized)) {
        dialog->resize(dialog->size().boundedTo(room));
    }
}

} // namespace

void present(QWidget* dialog) {
    fitToScreen(dialog);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    qobject_cast<QDialog*>(dialog)->open();
}

void chooseFile(QWidget* parent, const QString& title, const QString& filter, const QString& start, OnPath onChosen) {
    QFileDialog* dialog = fileDialog(parent, title, start, std::move(onChosen));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilter(filter + ";;All files (*)");
    present(dialog);
}

void chooseFolder(QWidget* parent, const QString& title, const QString& start, OnPath onChosen) {
    QFileDialog* dialog = fileDialog(parent, title, start, std::move(onChosen));
    dialog->setFileMode(QFileDialog::Directory);
    present(dialog);
}

void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestion, Existing existing,
                   OnPath onChosen) {
    QFileDialog* dialog = fileDialog(parent, title, suggestion, std::move(onChosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    dialog->setOption(QFileDialog::DontConfirmOverwrite, existing == Existing::CallerRefuses);
    present(dialog);
}

void ask(QWidget* parent, const QString& headline, const QString& detail, const std::vector<Choice>& choices) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("question");
    dialog->setWindowTitle("Calibrant");
    dialog->setMinimumWidth(480);
    QHBoxLayout* buttons = row({Stretch{}});
    for (const Choice& choice : choices) {
        const bool isDefault = &choice == choices.data();
        QPushButton* made = button(
            choice.text,
            [dialog, onChosen = choice.onChosen] {
                dialog->accept();
                if (onChosen) {
                    onChosen();
                }
            },
            isDefault ? ButtonKind::Primary : ButtonKind::Plain);
        made->setAutoDefault(true);
        buttons->addWidget(made);
    }
    if (choices.back().onChosen) {
        QObject::connect(dialog, &QDialog::rejected, parent, choices.back().onChosen);
    }
    QLabel* title = heading(headline, 1.15);
    title->setWordWrap(true);
    QLabel* text = paragraph(detail);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    dialog->setLayout(padded(column({title, text, 8, buttons}, 8), 20, 18));
    present(dialog);
}

QString unusedPath(const QString& folder, const QString& stem, const QString& ending) {
    const QString writable = QFileInfo(folder).isWritable() ? folder : QDir::homePath();
    const QString base =
        writable + '/' +
        QString(stem)
            .replace(QRegularExpression("[^\\w.-]+", QRegularExpression::UseUnicodePropertiesOption), "-")
            .left(100);
    QString path = base + ending;
    for (int number = 2; QFileInfo::exists(path); ++number) {
        path = base + '-' + QString::number(number) + ending;
    }
    return path;
}

} // namespace calibrant
