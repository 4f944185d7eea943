#pragma once

#include "study/export.h"

#include <functional>

class QWidget;

namespace calibrant {

/// Shows what a contract commits its signers to and adds the user's signature. Calls `onApproved` once it is written.
void approve(QWidget* parent, const std::string& path, const UntrustedContract& file,
             const std::function<void()>& onApproved);

} // namespace calibrant
