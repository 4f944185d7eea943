#include "views/slice_status.h"

#include "widgets/controls.h"
#include "widgets/notices.h"

#include <QPushButton>

namespace calibrant {

SliceSearchStatus::SliceSearchStatus(StudyDocument& document)
    : DocumentView(document), text_(paragraph()),
      retry_(button("Search again", [&document] { document.searchSlices(); })) {
    setLayout(column({row({Grow{text_}, retry_}), new ProgressStrip(document.sliceJob())}));
}

void SliceSearchStatus::refresh() {
    const bool isRunning = document().sliceJob().isRunning();
    text_->setText(isRunning ? "The file's other columns are being searched for kinds of case where the model is wrong."
                             : "The search for hidden slices did not finish, and a contract needs it. " +
                                   document().sliceFault());
    text_->setVisible(!report().slices);
    retry_->setVisible(!report().slices && !isRunning);
}

} // namespace calibrant
