#pragma once

#include <QComboBox>

#include <memory>
#include <string>

class QHBoxLayout;
class QMenu;
class QSplitter;

namespace hebb {

class Document;
class LinkedCard;
struct Survey;

/// A menu whose signal `activated` means the user's own choice. That choice outlives a change of the items.
class Chooser : public QComboBox {
public:
    Chooser(const char* name, const QString& meaning);

    void setItems(const QStringList& names, int usual);
    /// As if by the user, but without the signal.
    void choose(int index);

private:
    QString m_chosen;
};

/// One tab of the Data page: an overview beside the detail that is chosen in it, or a single wide chart.
class DataView : public QWidget {
    Q_OBJECT
public:
    DataView(Document& document, QString viewTitle, QString viewTip);

    /// Whether the view has anything to show of this data.
    [[nodiscard]] virtual bool suits(const Survey&) const { return true; }
    void setSurvey(std::shared_ptr<const Survey> survey);
    /// Shows only a message, and lets go of the data.
    virtual void clear(const QString& message);

    void addControl(QWidget* control, int stretch = 0);
    /// For the page to place beside the tabs, which leaves the charts their height.
    [[nodiscard]] QWidget* controls() const { return m_controls; }

    const QString title;
    const QString tip;

signals:
    /// One of its charts wants the whole page, or no longer does.
    void enlarged(bool large);
    /// For entries that act on a column.
    void columnMenuOpened(QMenu& menu, const std::string& column);

protected:
    virtual void fill() = 0;
    void hideEvent(QHideEvent* event) override;

    /// Panels are as wide as their shares.
    void addPanel(QWidget* panel, int share);
    LinkedCard* addCard(const QString& name, int share = 50);

    Document& m_document;
    std::shared_ptr<const Survey> m_survey;

private:
    QSplitter* m_panels;
    QList<int> m_shares;
    QWidget* m_controls;
    QHBoxLayout* m_controlRow;
};

} // namespace hebb
