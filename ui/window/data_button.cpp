#include "ui/window/data_button.h"

#include "ui/document/document.h"
#include "ui/results/data_text.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QMenu>
#include <QPainter>

namespace hebb {
namespace {

constexpr int buttonPadding = 11;
constexpr int arrowWidth = 24;

QFont nameFont() {
    QFont font = fontOf(TextRole::Label);
    font.setWeight(QFont::DemiBold);
    return font;
}

std::string factsOf(const Dataset& data) {
    const Schema& schema = data.schema;
    return concat(counted(data.rows(), schema.image ? "image" : "row"), ", ",
                  schema.task == Task::Classification
                      ? concat(schema.classes.size(), schema.classes.size() == 1 ? " class" : " classes")
                  : schema.forecast                 ? "forecast"
                  : schema.task == Task::Regression ? "regression"
                                                    : "no target");
}

} // namespace

DataButton::DataButton(Document& document, QWidget* parent) : QPushButton(parent), m_document(document) {
    setObjectName("dataButton");
    setMenu(new QMenu(this));
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    connect(&document, &Document::dataChanged, this, &DataButton::showData);
    showData();
}

void DataButton::showData() {
    const Dataset* open = m_document.data().get();
    m_name = open != nullptr ? QString::fromStdString(open->name) : tr("Open data");
    m_facts = open != nullptr ? QString::fromStdString(factsOf(*open)) : QString();
    setAccessibleName(open != nullptr ? tr("Data: %1, %2").arg(m_name, m_facts) : m_name);
    setToolTip(plainToolTip((open != nullptr ? m_name + ": " + describeShape(*open) + '\n' : QString()) +
                            tr("Open a file, a folder or a sample. You can also drop one on the window.")));
    update();
}

// The width does not follow the name, so that the tabs beside it stand still.
QSize DataButton::sizeHint() const {
    return {18 * fontMetrics().height(), QPushButton::sizeHint().height() + 4};
}

QSize DataButton::minimumSizeHint() const {
    return {8 * fontMetrics().height(), sizeHint().height()};
}

void DataButton::paintEvent(QPaintEvent* /*event*/) {
    const Colours& theme = colours();
    QPainter painter(this);
    drawPanel(painter, rect(), isDown() || underMouse() ? theme.selection : theme.window,
              hasFocus() ? theme.accent : theme.border, controlRadius + 1);
    drawIcon(painter, Icon::Down, QRectF(width() - arrowWidth + 2, 0, 14, height()), theme.muted);
    QRect room = rect().adjusted(buttonPadding, 0, -arrowWidth, 0);
    painter.setFont(nameFont());
    painter.setPen(theme.text);
    const QString name = painter.fontMetrics().elidedText(m_name, Qt::ElideMiddle, room.width());
    painter.drawText(room, Qt::AlignVCenter, name);
    room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(name) + 8);
    painter.setFont(fontOf(TextRole::Note));
    painter.setPen(theme.muted);
    for (const QString& facts : {m_facts, m_facts.section(',', 0, 0)})
        if (painter.fontMetrics().horizontalAdvance(facts) <= room.width())
            return painter.drawText(room, Qt::AlignVCenter, facts);
}

} // namespace hebb
