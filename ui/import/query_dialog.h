#pragma once

class QWidget;

namespace calibrant {

/// Writes the query that reduces a table in a database to a cohort. Nothing here connects to a database.
void showQueryDialog(QWidget* parent);

} // namespace calibrant
