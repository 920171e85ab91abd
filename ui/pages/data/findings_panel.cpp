#include "ui/pages/data/findings_panel.h"

#include "core/data/check.h"
#include "core/data/steps.h"
#include "core/data/summary.h"
#include "ui/document/document.h"
#include "ui/document/row_selection.h"
#include "ui/results/option_words.h"
#include "ui/theme/parts.h"
#include "ui/widgets/flow_layout.h"
#include "ui/widgets/link_button.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <algorithm>
#include <map>

namespace hebb {
namespace {

using Kind = Finding::Kind;

struct Words {
    const char* rows; ///< It completes "12 of 150 rows: ".
    const char* undo;
};

Words wordsFor(Kind kind) {
    static const std::map<Kind, Words> table{
        {Kind::MissingCode, {"gaps in the columns with a missing code", "Keep it as a number"}},
        {Kind::RowCounter, {"", "Keep it as an input"}},
        {Kind::RepeatedId, {"", "Do not group by it"}},
        {Kind::CopiedRows, {"copies of other rows", "Treat them as separate"}},
        {Kind::TestOverlap, {"test rows like training rows", ""}},
        {Kind::TimeOrder, {"", "Draw folds at random"}},
        {Kind::SmallClass, {"very small classes", ""}},
        {Kind::StrayValue, {"stray values", ""}}};
    return table.contains(kind) ? table.at(kind) : Words{"found by the check", "Undo that"};
}

/// Once read, a code is a gap like any other.
Rows rowsWithGaps(const Dataset& data, const std::vector<std::string>& columns) {
    RowFlags flags(data.rows());
    for (int variable = 0; variable < variableCount(data); ++variable)
        if (std::ranges::count(columns, variableName(data, variable)) > 0)
            for (const int row : rowsMissing(variableValues(data, variable)))
                flags[row] = 1;
    return rowsOf(flags);
}

} // namespace

FindingsPanel::FindingsPanel(Document& document) : m_document(document) {
    setObjectName("findings");
    setAccessibleName(tr("Findings and notes"));
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&document, &Document::dataChanged, this, [this] {
        setWidget(new QWidget);
        widget()->setAutoFillBackground(false);
        m_listed = {""};
        refresh();
    });
    connect(&document, &Document::settingsChanged, this, &FindingsPanel::refresh);
    viewport()->setAutoFillBackground(false);
    m_listed = {""};
    refresh();
}

void FindingsPanel::refresh() {
    if (!m_document.data()) {
        m_jobs.stop();
        emit countChanged(0);
        return;
    }
    m_jobs.start(
        [this, checked = m_document.data(), protocol = m_document.settings().protocol](const Job&) -> Delivery {
            std::vector<Finding> findings = findingsUnder(*checked, protocol);
            for (Finding& finding : findings)
                if (finding.kind == Kind::MissingCode && finding.rows.empty())
                    finding.rows = rowsWithGaps(*checked, finding.columns);
            return [this, findings = std::move(findings)] { list(findings); };
        });
}

void FindingsPanel::list(const std::vector<Finding>& findings) {
    if (std::ranges::equal(m_listed, findings, {}, {}, &Finding::message))
        return;
    m_listed.clear();
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 6, 6, 0);
    column->setSpacing(2);
    const auto addText = [&](TextRole role, const char* name, const std::string& text) {
        QLabel* label = makeParagraph(role, name, withLabels(QString::fromStdString(text)));
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(label);
    };
    for (const Finding& finding : findings) {
        m_listed.push_back(finding.message);
        addText(TextRole::Body, "finding", finding.message);
        column->addLayout(makeChoices(finding));
        column->addSpacing(6);
    }
    if (findings.empty())
        addText(TextRole::Body, "noFindings", "The check found nothing that would spoil a score or a fit.");
    if (const std::vector<std::string>& notes = m_document.data()->notes; !notes.empty())
        addText(TextRole::Note, "dataNotes", joinList(notes, "\n"));
    column->addStretch();
    setWidget(content);
    content->setAutoFillBackground(false);
    emit countChanged(int(findings.size()));
}

QLayout* FindingsPanel::makeChoices(const Finding& finding) {
    auto* choices = new FlowLayout(4, 0);
    const bool readable = !m_document.settings().source.empty();
    const auto add = std::bind_front(addLinkButton, std::ref(*choices));
    const QString undoable = tr("The file stays as it is, and Undo takes this back");
    const Words words = wordsFor(finding.kind);
    const bool one = finding.rows.size() == 1;
    if (!finding.rows.empty())
        add("showRows", tr("Show %1").arg(counted(std::ssize(finding.rows), "row").c_str()),
            tr("Select them in every view"),
            [this, rows = finding.rows, words] { m_document.rowSelection().select(rows, tr(words.rows)); });
    if (readable && !finding.rows.empty())
        add("leaveOutRows", one ? tr("Leave it out") : tr("Leave them out"), undoable, [this, rows = finding.rows] {
            m_document.editReading(leavingOutRows(m_document.settings().read, *m_document.data(), rows),
                                   tr("Leave out rows"));
        });
    if (readable && finding.kind == Kind::TargetInDisguise)
        add("leaveOutColumns", finding.columns.size() == 1 ? tr("Leave the column out") : tr("Leave the columns out"),
            undoable, [this, columns = finding.columns] {
                ReadOptions options = m_document.settings().read;
                options.ignore.insert(options.ignore.end(), columns.begin(), columns.end());
                m_document.editReading(options, tr("Leave out columns"));
            });
    if (readable && !finding.undo.empty())
        add("undoFinding", tr(words.undo), undoable, [this, finding, words] { undo(finding, tr(words.undo)); });
    return choices;
}

void FindingsPanel::undo(const Finding& finding, const QString& description) {
    Settings settings = m_document.settings();
    for (const auto& [name, value] : finding.undo)
        findOption(settingsOptionTable(), name).set(settings, value);
    if (settings.read == m_document.settings().read)
        m_document.editSettings(settings, description);
    else
        m_document.editReading(settings.read, description);
}

} // namespace hebb
