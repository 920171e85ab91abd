#include "ui/pages/data/data_view.h"

#include "ui/pages/data/linked_card.h"

#include <QBoxLayout>
#include <QListView>
#include <QSplitter>
#include <QStringListModel>
#include <QToolButton>

namespace hebb {

Chooser::Chooser(const char* name, const QString& meaning) {
    setObjectName(name);
    setAccessibleName(meaning);
    setToolTip(meaning);
    // Images have tens of thousands of columns: nothing here may measure them all.
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(10);
    setModel(new QStringListModel(this));
    static_cast<QListView*>(view())->setUniformItemSizes(true);
    connect(this, &QComboBox::activated, this, [this] { m_chosen = currentText(); });
}

void Chooser::setItems(const QStringList& names, int usual) {
    static_cast<QStringListModel*>(model())->setStringList(names);
    const int kept = m_chosen.isEmpty() ? -1 : int(names.indexOf(m_chosen));
    setCurrentIndex(kept < 0 ? usual : kept);
}

void Chooser::choose(int index) {
    setCurrentIndex(index);
    m_chosen = currentText();
}

DataView::DataView(Document& document, QString viewTitle, QString viewTip)
    : title(std::move(viewTitle)), tip(std::move(viewTip)), m_document(document), m_panels(new QSplitter),
      m_controls(new QWidget), m_controlRow(new QHBoxLayout(m_controls)) {
    m_panels->setChildrenCollapsible(false);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 6, 0, 0);
    column->addWidget(m_panels, 1);
    m_controlRow->setContentsMargins({});
    m_controlRow->addStretch();
}

void DataView::setSurvey(std::shared_ptr<const Survey> survey) {
    m_survey = std::move(survey);
    for (QComboBox* menu : m_controls->findChildren<QComboBox*>())
        menu->setEnabled(true);
    fill();
}

void DataView::clear(const QString& message) {
    m_survey.reset();
    for (QComboBox* menu : m_controls->findChildren<QComboBox*>())
        menu->setEnabled(false);
    for (LinkedCard* card : findChildren<LinkedCard*>())
        card->clear(message);
}

void DataView::hideEvent(QHideEvent* event) {
    QWidget::hideEvent(event);
    for (QToolButton* button : findChildren<QToolButton*>("enlarge"))
        button->setChecked(false);
}

void DataView::addPanel(QWidget* panel, int share) {
    m_panels->addWidget(panel);
    m_panels->setSizes(m_shares << 100 * share);
}

LinkedCard* DataView::addCard(const QString& name, int share) {
    auto* card = new LinkedCard(m_document, name);
    addPanel(card, share);
    connect(card, &ChartCard::enlarged, this, [this, card](bool large) {
        for (int index = 0; index < m_panels->count(); ++index)
            m_panels->widget(index)->setVisible(!large || m_panels->widget(index) == card);
        emit enlarged(large);
    });
    return card;
}

void DataView::addControl(QWidget* control, int stretch) {
    m_controlRow->addWidget(control, stretch);
}

} // namespace hebb
