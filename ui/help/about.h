#pragma once

class QWidget;

namespace hebb {

/// The version, the licence and the samples' makers.
void showAbout(QWidget* parent);

} // namespace hebb
