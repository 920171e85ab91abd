#include "ui/help/help_window.h"

#include "ui/help/manual_view.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QShortcut>

#include <algorithm>

namespace hebb {
namespace {

constexpr int listWidth = 230;

QPushButton* historyButton(const char* name, const QString& text, const QString& tip, const QKeySequence& key) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setIcon(iconOf(key == QKeySequence::Back ? Icon::Left : Icon::Right));
    button->setShortcut(key);
    button->setToolTip(QString("%1 (%2)").arg(tip, key.toString(QKeySequence::NativeText)));
    button->setEnabled(false);
    return button;
}

} // namespace

HelpWindow::HelpWindow() : m_list(new QListWidget), m_view(new ManualView) {
    setWindowTitle(tr("Hebbench manual"));
    setAttribute(Qt::WA_QuitOnClose, false);
    auto* query = new QLineEdit;
    query->setObjectName("manualSearch");
    query->setPlaceholderText(tr("Search"));
    query->setAccessibleName(tr("Search the manual"));
    query->setToolTip(tr("Lists the sections that hold all of these words"));
    query->setClearButtonEnabled(true);
    query->addAction(iconOf(Icon::Search), QLineEdit::LeadingPosition);
    query->setFixedWidth(listWidth);
    m_list->setObjectName("manualPlaces");
    m_list->setAccessibleName(tr("Pages and sections"));
    m_list->setWordWrap(true);
    m_list->setSpacing(4);
    m_list->setFixedWidth(listWidth);
    m_view->setAccessibleName(tr("Page of the manual"));
    QPushButton* back = historyButton("manualBack", tr("Back"), tr("The page before"), QKeySequence::Back);
    QPushButton* forward = historyButton("manualForward", tr("Forward"), tr("The page after"), QKeySequence::Forward);

    auto* grid = new QGridLayout(this);
    grid->addWidget(query, 0, 0);
    grid->addWidget(m_list, 1, 0);
    grid->addWidget(back, 0, 1);
    grid->addWidget(forward, 0, 2);
    grid->addWidget(m_view, 1, 1, 1, 3);
    grid->setColumnStretch(3, 1);
    resizeWithinScreen(*this, {1200, 680});

    connect(query, &QLineEdit::textChanged, this, &HelpWindow::search);
    connect(query, &QLineEdit::returnPressed, this,
            [this] { m_list->setCurrentRow((m_list->currentRow() + 1) % m_list->count()); });
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0 && row < std::ssize(m_places))
            m_view->setSource(m_places[row].url);
    });
    connect(m_view, &QTextBrowser::sourceChanged, this, &HelpWindow::selectPlace);
    connect(m_view, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(m_view, &QTextBrowser::forwardAvailable, forward, &QWidget::setEnabled);
    connect(back, &QPushButton::clicked, m_view, &QTextBrowser::backward);
    connect(forward, &QPushButton::clicked, m_view, &QTextBrowser::forward);
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, query, [query] {
        query->setFocus();
        query->selectAll();
    });
    for (const auto key : {QKeySequence::Cancel, QKeySequence::Close})
        connect(new QShortcut(key, this), &QShortcut::activated, this, &QWidget::close);
    search({});
}

void HelpWindow::showPage(const QString& path) {
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    m_view->setSource(manualUrl(path));
    m_view->setFocus();
    raise();
    activateWindow();
}

void HelpWindow::search(const QString& text) {
    const QStringList words = text.split(' ', Qt::SkipEmptyParts);
    m_places = words.isEmpty() ? manualContents() : searchManual(words);
    m_view->highlight(words);
    const QSignalBlocker quiet(m_list);
    m_list->clear();
    for (const ManualPlace& place : m_places)
        m_list->addItem(place.title);
    if (m_places.empty())
        (new QListWidgetItem(tr("Nothing found"), m_list))->setFlags(Qt::NoItemFlags);
    selectPlace(m_view->source());
}

void HelpWindow::selectPlace(const QUrl& source) {
    const auto shown = std::ranges::find_if(m_places, [&source](const ManualPlace& place) {
        return place.url == source || place.url == source.adjusted(QUrl::RemoveFragment);
    });
    const QSignalBlocker quiet(m_list);
    m_list->setCurrentRow(shown == m_places.end() ? -1 : int(shown - m_places.begin()));
}

} // namespace hebb
