#include "ui/window/layer_editor.h"

#include "core/base/error.h"
#include "core/model/layer_kind.h"
#include "ui/results/option_words.h"
#include "ui/widgets/dialog_buttons.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>

namespace hebb {
namespace {

const QStringList fieldPrefixes{"", "", "rank=", "shape=", ""};

QString labelOf(const LayerKind& kind) {
    const QString words = QString::fromStdString(kind.summary).section(';', 0, 0);
    return words.left(1).toUpper() + words.mid(1);
}

} // namespace

LayerEditor::LayerEditor(const std::string& layers, int middleNodes, QWidget* parent)
    : QDialog(parent), m_middleNodes(middleNodes), m_table(new QTableWidget(0, int(fieldPrefixes.size()))),
      m_message(new QLabel) {
    setWindowTitle(tr("Layers"));
    m_table->setHorizontalHeaderLabels({tr("Kind"), tr("Nodes"), tr("Rank"), tr("Weber shape"), tr("More")});
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false); // Tab would never leave it.
    m_table->setAccessibleName(tr("Layers, first to last"));
    m_message->setTextFormat(Qt::PlainText);
    m_message->setWordWrap(true);

    auto* tools = new QHBoxLayout;
    const auto addTool = [&](const QString& name, const QString& text, const QString& tip,
                             const std::function<int(QStringList&, int)>& edit) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setToolTip(tip);
        button->setAutoDefault(false);
        tools->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, edit] {
            if (!m_accept->isEnabled())
                return;
            QStringList list = QString::fromStdString(this->layers()).split(',');
            const int current = edit(list, std::max(0, m_table->currentRow()));
            showLayers(list, current);
        });
    };
    const auto move = [](int step) {
        return [step](QStringList& list, int row) {
            const int to = std::clamp(row + step, 0, int(list.size()) - 1);
            list.move(row, to);
            return to;
        };
    };
    addTool("addLayer", tr("&Add"), tr("Add a layer after the selected one"), [](QStringList& list, int row) {
        list.insert(row + 1, "psl");
        return row + 1;
    });
    addTool("removeLayer", tr("&Remove"), tr("Remove the selected layer"), [](QStringList& list, int row) {
        if (list.size() > 1)
            list.removeAt(row);
        return std::max(0, row - 1);
    });
    addTool("moveUp", tr("&Up"), tr("Move the selected layer towards the inputs"), move(-1));
    addTool("moveDown", tr("&Down"), tr("Move the selected layer towards the readout"), move(1));

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_table, 1);
    layout->addLayout(tools);
    layout->addWidget(m_message);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, this);
    m_accept = buttons->button(QDialogButtonBox::Ok);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    layout->addWidget(withEveryTabStop(buttons));
    resize(800, 340);

    QStringList list = QString::fromStdString(layers).split(',');
    try {
        if (parseLayers(layers, middleNodes).empty())
            list = {"psl"};
    } catch (const UsageError&) { // Typed by hand, and wrong: start afresh.
        list = {"psl"};
    }
    showLayers(list, 0);
}

void LayerEditor::showLayers(const QStringList& layers, int current) {
    const QStringList tips{tr("How the layer gets its weights"), tr("Its width; empty for the run's hidden nodes"),
                           tr("How many principal components it learns"), tr("The shape that plasticity aims at"),
                           tr("Any of filters=K:patch=P:stride=S:grid=G:mirror:spread:direct:early")};
    QWidget* previous = m_table;
    m_table->setRowCount(int(layers.size()));
    for (int row = 0; row < layers.size(); ++row) {
        const LayerRecipe layer = parseLayers(layers[row].toStdString(), m_middleNodes).front();
        auto* kind = new QComboBox;
        for (const LayerKind* each : layerKinds())
            kind->addItem(labelOf(*each), QString::fromStdString(each->name));
        kind->setCurrentIndex(kind->findData(QString::fromStdString(layer.kind->name)));
        connect(kind, &QComboBox::currentIndexChanged, this, &LayerEditor::check);
        m_table->setCellWidget(row, 0, kind);
        for (int column = 1; const std::optional<double>& value :
                             std::initializer_list<std::optional<double>>{layer.nodes, layer.rank, layer.shape}) {
            auto* line = new QLineEdit(value ? QString::fromStdString(exactNumber(*value)) : QString());
            line->setPlaceholderText(column == 1 ? tr("Hidden nodes") : tr("Automatic"));
            connect(line, &QLineEdit::textChanged, this, &LayerEditor::check);
            m_table->setCellWidget(row, column++, line);
        }
        LayerRecipe rest = layer;
        rest.nodes = rest.rank = std::nullopt;
        rest.shape.reset();
        auto* sizes = new QLineEdit(QString::fromStdString(printLayers({rest})).section(':', 1));
        connect(sizes, &QLineEdit::textChanged, this, &LayerEditor::check);
        m_table->setCellWidget(row, int(fieldPrefixes.size()) - 1, sizes);
        for (int column = 0; column < tips.size(); ++column) {
            QWidget* field = m_table->cellWidget(row, column);
            field->setAccessibleName(
                tr("Layer %1: %2").arg(row + 1).arg(m_table->horizontalHeaderItem(column)->text()));
            field->setToolTip(tips[column]);
            setTabOrder(std::exchange(previous, field), field);
        }
    }
    m_table->selectRow(current);
    check();
}

QString LayerEditor::layerText(int row) const {
    QStringList fields{qobject_cast<QComboBox*>(m_table->cellWidget(row, 0))->currentData().toString()};
    for (int column = 1; column < fieldPrefixes.size(); ++column)
        if (const QString text = qobject_cast<QLineEdit*>(m_table->cellWidget(row, column))->text().trimmed();
            !text.isEmpty())
            fields.append(fieldPrefixes[column] + text);
    return fields.join(':');
}

std::string LayerEditor::layers() const {
    QStringList list;
    for (int row = 0; row < m_table->rowCount(); ++row)
        list.append(layerText(row));
    return list.join(',').toStdString();
}

void LayerEditor::check() {
    try {
        (void)parseLayers(layers(), m_middleNodes);
        m_message->setText(tr("The inputs go to the first layer, and the last feeds the readout. A Hebbian layer also "
                              "receives every earlier one, times lambda."));
        m_accept->setEnabled(true);
    } catch (const UsageError& error) {
        m_message->setText(withLabels(error.what()));
        m_accept->setEnabled(false);
    }
}

} // namespace hebb
