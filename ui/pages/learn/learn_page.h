#pragma once

#include <QScrollArea>

#include <functional>

namespace hebb {

class Document;

/// The network and its score, over the four live plots or, until there is a run, over the first screen. On a narrow
/// screen they stand below each other, and the page scrolls.
class LearnPage : public QScrollArea {
    Q_OBJECT
public:
    explicit LearnPage(Document& document, QWidget* parent = nullptr);

signals:
    /// The user has asked for the options of a part of the network: these, the likeliest first.
    void optionsWanted(const QStringList& names);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::function<void()> m_arrange;
    int m_state = -1; ///< What was on show when it last ran.
};

} // namespace hebb
