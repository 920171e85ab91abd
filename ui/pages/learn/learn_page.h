#pragma once

#include <QWidget>

namespace hebb {

class Document;

/// The network and its score, over the four live plots or, until there is a run, over the first screen.
class LearnPage : public QWidget {
    Q_OBJECT
public:
    explicit LearnPage(Document& document, QWidget* parent = nullptr);

signals:
    /// The user has asked for the options of a part of the network: these, the likeliest first.
    void optionsWanted(const QStringList& names);
};

} // namespace hebb
